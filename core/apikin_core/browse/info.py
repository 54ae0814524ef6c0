"""What an index holds and what it left out. protos/apikin/v1 documents the fields."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from apikin_core.arrays import best_first
from apikin_core.catalog.model import Level
from apikin_core.catalog.reading import Problem
from apikin_core.store.layout import FORMAT_VERSION, Attribute, Collection, Index, Kind

EXAMPLE_VALUES = 8
_OUTDATED = "the index has an older format, which opens slowly and lacks features: build it again"


class TopicInfo(NamedTuple):
    id: int
    words: Sequence[str]
    share: float
    correlations: Sequence[float]


class PatternInfo(NamedTuple):
    topics: Sequence[int]
    item_count: int


class AttributeInfo(NamedTuple):
    name: str
    kind: Kind
    item_count: int
    examples: Sequence[str]


class CollectionInfo(NamedTuple):
    level: Level
    item_count: int
    term_count: int
    assign: int
    minsup: int
    concept_count: int
    pattern_count: int
    cluster_count: int
    topics: Sequence[TopicInfo]
    patterns: Sequence[PatternInfo]
    attributes: Sequence[AttributeInfo]


class IndexInfo(NamedTuple):
    generation: str
    format_version: int
    create_time: float  # Unix seconds
    size_bytes: int
    settings: Mapping[str, str]
    strategies: Sequence[str]
    collections: Sequence[CollectionInfo]
    left_out: Sequence[Problem]
    left_out_count: int
    warnings: Sequence[Problem]
    warning_count: int
    passed_over_count: int
    passed_over: Sequence[Problem]


def index_info(
    index: Index, size_bytes: int, strategies: Sequence[str], pattern_limit: int
) -> IndexInfo:
    omissions = index.omissions
    outdated = [Problem("", None, _OUTDATED)] * (index.format_version < FORMAT_VERSION)
    return IndexInfo(
        generation=index.generation,
        format_version=index.format_version,
        create_time=index.created,
        size_bytes=size_bytes,
        settings=index.settings,
        strategies=strategies,
        collections=[_collection_info(each, pattern_limit) for each in index.collections.values()],
        left_out=[Problem(**problem) for problem in omissions["left_out"]],
        left_out_count=omissions["left_out_count"],
        warnings=outdated + [Problem(**problem) for problem in omissions["warnings"]],
        warning_count=len(outdated) + omissions["warning_count"],
        passed_over_count=omissions["passed_over_count"],
        # Older indexes have only the count.
        passed_over=[Problem(**problem) for problem in omissions.get("passed_over", ())],
    )


def _collection_info(collection: Collection, pattern_limit: int) -> CollectionInfo:
    patterns, summary = collection.patterns, collection.topic_summary
    lattice, sizes = patterns.lattice, patterns.lattice.extents.sizes()
    border = np.flatnonzero(lattice.maximal)
    largest = border[np.argsort(-sizes[border], kind="stable")[:pattern_limit]]
    topics = zip(summary.words, summary.shares.tolist(), summary.correlations.tolist(), strict=True)
    return CollectionInfo(
        level=collection.level,
        item_count=collection.size,
        term_count=len(collection.vocabulary.words),
        assign=patterns.assign,
        minsup=patterns.minsup,
        concept_count=len(lattice.intents),
        pattern_count=len(border),
        cluster_count=len(collection.clusters.members),
        topics=[TopicInfo(number, *topic) for number, topic in enumerate(topics)],
        patterns=[PatternInfo(lattice.intents[c].tolist(), int(sizes[c])) for c in largest],
        attributes=list(map(_attribute_info, collection.attributes.values())),
    )


def _attribute_info(attribute: Attribute) -> AttributeInfo:
    holders = attribute.holders.sizes()
    values = np.arange(1, len(holders))
    commonest = best_first(values, holders[1:].astype(float), EXAMPLE_VALUES)[0]
    return AttributeInfo(
        name=attribute.name,
        kind=attribute.kind,
        item_count=len(attribute.of_items) - int(holders[0]),
        examples=attribute.values.take(commonest.tolist()),
    )
