"""Reads a catalogue in parallel into one corpus for each level, and accounts for every file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import SupportsBytes

from apikin_builder.parallel.stages import Stages
from apikin_builder.read.corpus import Corpus, SourcedItem, corpus_of, merge_corpora
from apikin_builder.read.metadata import Metadata, read_metadata
from apikin_builder.read.usage import Use, consumer_uses
from apikin_builder.settings import NO_ENCODER, Settings
from apikin_core.catalog.files import Problem, Source, drop_parts, find_sources, read_source
from apikin_core.catalog.formats.backstage.targets import Targets, add_targets, apply_entities
from apikin_core.catalog.markup import one_line
from apikin_core.catalog.model import Level
from apikin_core.catalog.reading import Consumer
from apikin_core.catalog.sources import Listing
from apikin_core.catalog.storage import real_path
from apikin_core.errors import BuildError

BATCH_BYTES = 12 << 20  # the total size of the files that one task reads
_BYTES_PER_SECOND = 16 << 20  # roughly what one core reads, to judge whether to start workers
_SHOWN_REASONS = 10

Spool = Callable[[Sequence[SupportsBytes]], list[SupportsBytes]]  # moves records to disk


@dataclass(slots=True)
class Omissions:
    left_out: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    passed_over: list[Problem] = field(default_factory=list)


@dataclass(slots=True)
class _Batch:
    services: Corpus
    operations: Corpus
    lines: list[int | None]  # where each service starts
    operation_counts: list[int]  # of each service
    errors: list[Problem]
    warnings: list[Problem]
    passed_over: list[Problem]
    unread: list[tuple[str, Problem]]  # see `Reading.unread`; each with the file that was read
    entities: list[tuple[str, list[str]]]
    consumers: list[Consumer]
    matched_rows: set[int]  # of the metadata
    parts: dict[str, set[str]]  # for each file, those that it pulled in


def read_catalogue(
    catalogues: Sequence[Path], settings: Settings, stages: Stages, spool: Spool = list
) -> tuple[dict[Level, Corpus], Omissions, list[Use]]:
    """The uses are those that the catalogue itself declares."""
    metadata = read_metadata(settings.metadata) if settings.metadata else Metadata()
    if metadata.errors and not settings.skip_invalid:
        raise failure(metadata.errors)
    listing = find_sources(catalogues, settings.exclude)
    _set_options_aside(listing, settings)
    read = partial(
        _read_batch,
        encoded=settings.encoder != NO_ENCODER,
        targets=add_targets(listing),
        metadata=metadata,
    )
    stages.expect(sum(source.size for source in listing.sources) / _BYTES_PER_SECOND)
    batches = []
    shared: dict[bytes, bytes] = {}
    for batch in stages.map("Reading", read, list(_batches(listing.sources))):
        for corpus in batch.services, batch.operations:
            corpus.records = spool(corpus.records)
            corpus.definitions = [each and each.sharing(shared) for each in corpus.definitions]
        batches.append(batch)
    stages.release_memory()  # a worker keeps the memory of its largest document
    parts = drop_parts({name: pulled for batch in batches for name, pulled in batch.parts.items()})
    services, operations, repeats = _first_of_each_id(batches, parts)

    errors = sorted([e for b in batches for e in b.errors] + repeats, key=_file_and_line)
    if errors and not settings.skip_invalid:
        raise failure(errors)
    pulled_in = {name for batch in batches for names in batch.parts.values() for name in names}
    unread = [w for b in batches for name, w in b.unread if name not in pulled_in]
    # Files that were opened come first, as only the start of the list is shown.
    opened = [each for b in batches for each in b.passed_over if each.path not in pulled_in]
    passed_over = opened + [each for each in listing.passed_over if each.path not in pulled_in]
    if not services:
        raise _nothing_found(catalogues, errors + unread + listing.warnings or passed_over)
    corpora: dict[Level, Corpus] = {
        "service": merge_corpora([b.services for b in batches], services)
    }
    if operations:
        corpora["operation"] = merge_corpora([b.operations for b in batches], operations)
    services_of: dict[str, list[str]] = {}
    for entity, ids in chain.from_iterable(batch.entities for batch in batches):
        services_of.setdefault(entity, []).extend(ids)
    uses, unknown = consumer_uses([c for b in batches for c in b.consumers], services_of)
    warnings = chain(
        _barren_folders(catalogues, listing.sources, {each.path for each in opened}),
        unread,
        listing.warnings,
        metadata.warnings,
        metadata.unmatched({row for batch in batches for row in batch.matched_rows}),
        *(batch.warnings for batch in batches),
        unknown,
    )
    excluded = [Problem(name, None, "excluded") for name in listing.excluded]
    left_out = errors + metadata.errors + excluded
    return corpora, Omissions(left_out, list(dict.fromkeys(warnings)), passed_over), uses


def _set_options_aside(listing: Listing, settings: Settings) -> None:
    """The files that options name may lie in the catalogue, where they would pass for records."""
    for option in ("metadata", "usage", "taxonomy"):
        if path := getattr(settings, option):
            given = real_path(path)
            names = {s.name for s in listing.sources if s.found and s.path == given}
            listing.sources = [source for source in listing.sources if source.name not in names]
            listing.passed_over += (Problem(name, None, f"read as --{option}") for name in names)


def _barren_folders(
    catalogues: Sequence[Path], sources: Sequence[Source], passed_over: set[str]
) -> Iterator[Problem]:
    read = [source.path for source in sources if source.name not in passed_over]
    for folder in map(real_path, catalogues):
        if folder.is_dir() and not any(path.is_relative_to(folder) for path in read):
            yield Problem(one_line(folder.name), None, "this catalogue folder holds no description")


def _nothing_found(catalogues: Sequence[Path], reasons: Sequence[Problem]) -> BuildError:
    where = ", ".join(map(str, catalogues))
    lines = [f"no description found in {where}: give a file or a folder in a supported format"]
    lines += (f"  {reason}" for reason in reasons[:_SHOWN_REASONS])
    if len(reasons) > _SHOWN_REASONS:
        lines.append(f"  and {len(reasons) - _SHOWN_REASONS:,} more")
    return BuildError("\n".join(lines))


def _batches(sources: Sequence[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    size = 0
    for source in sources:
        if batch and size + source.size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(source)
        size += source.size
    yield batch


def _read_batch(
    sources: list[Source], *, encoded: bool, targets: Targets, metadata: Metadata
) -> _Batch:
    readings = [(source.name, read_source(source)) for source in sources]
    matched_rows: set[int] = set()
    for name, reading in readings:
        apply_entities(name, reading, targets)
        for service in reading.services:
            matched_rows.update(metadata.apply(service, name))
    services = [SourcedItem(s, s, name) for name, reading in readings for s in reading.services]
    operations = [
        SourcedItem(
            replace(operation, attributes=service.attributes | operation.attributes), service, name
        )
        for _, service, name in services
        for operation in service.operations
    ]
    return _Batch(
        services=corpus_of(services, encoded=encoded),
        operations=corpus_of(operations, encoded=encoded),
        lines=[line for _, reading in readings for line in reading.lines],
        operation_counts=[len(service.operations) for _, service, _ in services],
        errors=[error for _, reading in readings for error in reading.errors],
        warnings=[warning for _, reading in readings for warning in reading.warnings],
        passed_over=[
            Problem(name, None, reading.passed_over)
            for name, reading in readings
            if reading.passed_over and not reading.services
        ],
        unread=[(name, warning) for name, reading in readings for warning in reading.unread],
        entities=[entity for _, reading in readings for entity in reading.entities.items()],
        consumers=[consumer for _, reading in readings for consumer in reading.consumers],
        matched_rows=matched_rows,
        parts={name: reading.parts for name, reading in readings},
    )


def _first_of_each_id(
    batches: list[_Batch], parts: set[str]
) -> tuple[list[int], list[int], list[Problem]]:
    """The positions of the services and operations to keep, and a problem for each repeat.

    The two levels share one set of ids. A service that repeats any id is left out, together
    with all its operations.
    """
    operation_ids = enumerate(chain.from_iterable(batch.operations.ids for batch in batches))
    entries = chain.from_iterable(
        zip(b.services.ids, b.services.sources, b.lines, b.operation_counts, strict=True)
        for b in batches
    )
    services: list[int] = []
    operations: list[int] = []
    repeats = []
    used_in: dict[str, str] = {}
    for position, (service, source, line, count) in enumerate(entries):
        own: dict[str, int] = {}
        for place, operation in islice(operation_ids, count):
            own.setdefault(operation, place)
        if source in parts:
            continue
        if taken := next(filter(used_in.__contains__, (service, *own)), None):
            cause = f"the id {taken!r} is already used in {used_in[taken]}"
            repeats.append(Problem(source, line, cause))
        else:
            used_in |= dict.fromkeys((service, *own), f"{source}:{line}" if line else source)
            services.append(position)
            operations += own.values()
    return services, operations, repeats


def _file_and_line(problem: Problem) -> tuple[str, int]:
    return problem.path, problem.line or 0


def failure(errors: list[Problem]) -> BuildError:
    files = len({error.path for error in errors})
    return BuildError(
        "\n".join(
            [
                f"{files:,} {'file' if files == 1 else 'files'} cannot be indexed:",
                *(f"  {error}" for error in errors),
                "Fix them, leave them out with --exclude GLOB, or go on with --skip-invalid.",
            ]
        )
    )
