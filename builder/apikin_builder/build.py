"""A whole build: descriptions in, one published index file out."""

import logging
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from apikin_builder.learn.attributes import infer_kinds
from apikin_builder.learn.collection import build_collection
from apikin_builder.learn.encoding import encode_collection, keeping_encoder
from apikin_builder.learn.extensions import drop_rare_extensions
from apikin_builder.learn.links import build_links, unknown_needs
from apikin_builder.learn.neighbours import find_neighbours, worth_storing
from apikin_builder.learn.taxonomy import Concepts
from apikin_builder.learn.usage import build_usage
from apikin_builder.parallel.stages import Progress, Stages, no_progress, running_stages
from apikin_builder.read.catalogue import Omissions, Spool, failure, read_catalogue
from apikin_builder.read.corpus import Corpus
from apikin_builder.read.encoder import BRIEF, DownloadError, hub_is_off, load_folder, load_minilm
from apikin_builder.read.taxonomy import ConceptGraph, read_taxonomy
from apikin_builder.read.usage import read_usage, unknown_ids
from apikin_builder.settings import MINILM, NO_ENCODER, Settings
from apikin_core.arrays import IntLists, grouped
from apikin_core.catalog.model import Level
from apikin_core.catalog.reading import Problem
from apikin_core.errors import BuildError, IndexFileError
from apikin_core.names import name_key
from apikin_core.search.ids import service_rows
from apikin_core.search.jobs import build_jobs
from apikin_core.search.subjects import build_subjects
from apikin_core.store.layout import (
    FORMAT_VERSION,
    EncoderModel,
    Index,
    Kind,
    SentenceVectors,
    Taxonomy,
)
from apikin_core.store.reader import open_index
from apikin_core.store.writer import publishing

MAX_LISTED_OMISSIONS = 1_000

_log = logging.getLogger(__name__)


def build_index(
    catalogues: Sequence[Path],
    target: Path,
    settings: Settings,
    progress: Progress = no_progress,
) -> Omissions:
    """Raise BuildError, and leave any previous index as it was, if the build cannot be made."""
    with (
        publishing(target) as pending,
        keeping_encoder(),
        running_stages(
            progress, settings.scheduler, [*catalogues, pending.path], _preload
        ) as stages,
    ):
        index, omissions = _learn(catalogues, target, settings, stages, pending.spool)
        progress("Writing", 0, 1)
        pending.write(index)
        sizes = {level: c.size for level, c in index.collections.items() if worth_storing(c)}
        del index  # frees memory for the workers, which map the whole file
        pending.add_neighbours(
            {
                level: find_neighbours(pending.path, level, size, stages.of(f"{level}s"))
                for level, size in sizes.items()
            }
        )
    progress("Writing", 1, 1)
    return omissions


def _preload() -> None:
    """Does nothing, but a worker that is sent it imports this module, and so every stage."""


def _learn(
    catalogues: Sequence[Path],
    target: Path,
    settings: Settings,
    stages: Stages,
    spool: Spool,
) -> tuple[Index, Omissions]:
    """Everything but the neighbour lists. The small inputs come first, so that they fail early."""
    model = load_folder(settings.encoder_folder) if settings.encoder_folder else None
    graph = read_taxonomy(settings.taxonomy) if settings.taxonomy else ConceptGraph()
    uses, bad_uses = read_usage(settings.usage) if settings.usage else ([], [])
    if bad_uses and not settings.skip_invalid:
        raise failure(bad_uses)
    corpora, omissions, declared_uses = read_catalogue(catalogues, settings, stages, spool)
    omissions.left_out += bad_uses
    omissions.warnings += graph.warnings
    if settings.usage:
        omissions.warnings += unknown_ids(settings.usage, uses, list(corpora.values()))
    uses += declared_uses

    columns = (corpus.columns for corpus in corpora.values())
    omissions.warnings += drop_rare_extensions(corpora["service"].sources, *columns)
    kinds, taxonomy = _kinds_and_taxonomy(corpora, graph, settings)
    previous = None if settings.encoder == NO_ENCODER else _previous_index(target)
    if settings.encoder in (None, MINILM):  # only now, so that bad input costs no download
        model = _minilm(previous, omissions, insist=settings.encoder == MINILM)
    operations_of = _operations_of(corpora)
    collections = {}
    for level, corpus in corpora.items():
        own = stages.of(f"{level}s")
        collection = build_collection(level, corpus, kinds, taxonomy, settings, own)
        if model:
            reusable = _reusable_vectors(previous, level, model)
            vectors = encode_collection(corpus.passages, model, reusable, settings.seed, own)
            collection = replace(collection, sentence_vectors=vectors)
        outlines = corpus.outlines, corpora["service"].outlines, service_rows(level, operations_of)
        subjects = build_subjects(*outlines, collection.vocabulary)
        jobs = build_jobs(*outlines, collection.vocabulary, subjects)
        usage = build_usage(uses, corpus, corpora.get("operation")) if uses else None
        collection = replace(collection, usage=usage, subjects=subjects, jobs=jobs)
        omissions.warnings += unknown_needs(corpus)
        collections[level] = replace(collection, links=build_links(corpus, collection))
    if model and (unread := [level for level, c in collections.items() if not c.sentence_vectors]):
        names = " and ".join(f"{level}s" for level in unread)
        cause = "the encoder cannot read the script that most are written in"
        _warn(omissions, f"The {names} are matched by words alone: {cause}")
        model = model if len(unread) < len(collections) else None
    used = (settings.encoder or MINILM) if model else NO_ENCODER
    index = Index(
        generation=f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(3)}",
        created=time.time(),
        settings=replace(settings, encoder=used).as_text(),
        omissions=_summary(omissions),
        taxonomy=taxonomy,
        encoder=model,
        collections=collections,
        operations_of=operations_of,
        neighbours={},
        format_version=FORMAT_VERSION,
    )
    return index, omissions


def _previous_index(target: Path) -> Index | None:
    """The one that is about to be replaced, if it is whole."""
    try:
        return open_index(target)[0]
    except IndexFileError:
        return None


def _minilm(previous: Index | None, omissions: Omissions, *, insist: bool) -> EncoderModel | None:
    held = previous.encoder if previous else None
    try:
        return load_minilm(held) if insist else load_minilm(held, BRIEF)
    except DownloadError as error:
        if insist:
            raise BuildError(
                f"{error}: copy the model into a folder and use --encoder DIR, "
                "or do without it with --encoder none"
            ) from None
        if hub_is_off():  # the user's choice, and so no fault of the index
            _log.warning("Matching by words alone: %s", error)
        else:
            _warn(omissions, f"Matching by words alone: {error}")
        return None


def _reusable_vectors(
    previous: Index | None, level: Level, model: EncoderModel
) -> SentenceVectors | None:
    if not (previous and previous.encoder and previous.encoder.checksum == model.checksum):
        return None
    return previous.collections[level].sentence_vectors if level in previous.collections else None


def _warn(omissions: Omissions, message: str) -> None:
    """First in the list, of which only the start is shown."""
    _log.warning(message)
    omissions.warnings.insert(0, Problem("encoder", None, message))


def _kinds_and_taxonomy(
    corpora: dict[Level, Corpus], graph: ConceptGraph, settings: Settings
) -> tuple[dict[str, Kind], Taxonomy]:
    concepts = Concepts(graph.labels, graph.edges)
    levels = [corpus.columns for corpus in corpora.values()]
    kinds = infer_kinds(levels, concepts, settings.kinds)
    concepts.add_unknown(
        text
        for columns in levels
        for name, column in columns.items()
        if kinds[name_key(name)] == "semantic"
        for text in column.texts
    )
    return kinds, concepts.taxonomy()


def _operations_of(corpora: dict[Level, Corpus]) -> IntLists:
    row_of = {service: row for row, service in enumerate(corpora["service"].ids)}
    cards = corpora["operation"].cards if "operation" in corpora else []
    owners = np.array([row_of[card.service] for card in cards], np.int32)
    return grouped(owners, np.arange(len(owners)), len(row_of))


def _summary(omissions: Omissions) -> dict[str, Any]:
    return {
        "left_out": [problem._asdict() for problem in omissions.left_out[:MAX_LISTED_OMISSIONS]],
        "left_out_count": len(omissions.left_out),
        "warnings": [problem._asdict() for problem in omissions.warnings[:MAX_LISTED_OMISSIONS]],
        "warning_count": len(omissions.warnings),
        "passed_over": [each._asdict() for each in omissions.passed_over[:MAX_LISTED_OMISSIONS]],
        "passed_over_count": len(omissions.passed_over),
    }
