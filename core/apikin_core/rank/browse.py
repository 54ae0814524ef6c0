"""Looking at an index without ranking. Dictionaries use the wire contract's field names."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np

from apikin_core.arrays import Ints, best_first, distinct
from apikin_core.catalog.model import Level, Operation, Service
from apikin_core.errors import QueryError
from apikin_core.rank.mfi import concepts_within
from apikin_core.rank.request import locate
from apikin_core.store.layout import Attribute, Collection, Index
from apikin_core.store.records import CARD_FIELDS, CARD_ID, Card, unpack_record
from apikin_core.topics import assigned_topics

EXAMPLE_VALUES = 8
EXAMPLE_ITEMS = 5


def card_fields(card: Card) -> dict[str, Any]:
    return dict(zip(CARD_FIELDS, card, strict=True))


def item_details(index: Index, collection: Collection, row: int) -> dict[str, Any]:
    is_service = collection.level == "service"
    item = unpack_record(collection.records[row], Service if is_service else Operation)
    _, _, summary, service, _ = collection.cards[row]
    return {
        "id": item.id,
        "name": item.name,
        "level": collection.level,
        "summary": item.summary or summary,
        "description": item.description,
        "tags": item.tags,
        "inputs": item.inputs,
        "outputs": item.outputs,
        "attributes": item.attributes,
        "service": service,
        "operation_count": len(index.operations_of[row]) if is_service else 0,
        "topics": _topics_of(collection, row).tolist(),
    }


def lattice_around(collection: Collection, row: int) -> list[dict[str, Any]]:
    """The frequent concepts that hold an item, those with the fewest topics first."""
    lattice, vectors = collection.patterns.lattice, collection.topic_vectors
    concepts = distinct(np.append(concepts_within(lattice, _topics_of(collection, row)), 0))
    concepts = concepts[concepts < len(lattice.intents)]
    cosines = (vectors @ vectors[row]).clip(0, 1)
    found = []
    for concept in sorted(concepts.tolist(), key=lambda concept: len(lattice.intents[concept])):
        extent = lattice.extents[concept]
        others = extent[extent != row]
        if len(others) == len(extent):  # the top, for an item with no modelled term
            continue
        rows, scores = best_first(others, cosines[others], EXAMPLE_ITEMS)
        examples = zip(collection.cards.take(rows.tolist()), scores.tolist(), strict=True)
        found.append(
            {
                "id": concept,
                "topics": [
                    {"id": topic, "words": collection.topic_summary.words[topic]}
                    for topic in lattice.intents[concept].tolist()
                ],
                "item_count": len(extent),
                "parents": lattice.parents[concept].tolist(),
                "pattern": bool(lattice.maximal[concept]),
                "examples": [card_fields(card) | {"score": score} for card, score in examples],
            }
        )
    return found


def _topics_of(collection: Collection, row: int) -> Ints:
    vector = collection.topic_vectors[row]
    return assigned_topics(vector, collection.patterns.assign * vector.any())


def list_items(
    index: Index, level: Level | None, service: str, after: str, size: int
) -> tuple[list[dict[str, Any]], int, bool]:
    """The items whose ids follow `after`, how many there are in all, and whether more follow."""
    collection = index.collections.get("operation" if service else level or "service")
    rows: Sequence[int] = range(collection.size if collection else 0)
    if service:
        owner, row = locate(index, service)
        if owner.level != "service" or level == "service":
            raise QueryError("to list operations, give the id of their service and no other level")
        rows = index.operations_of[row].tolist()
    if collection is None:
        return [], 0, False
    start = bisect_right(rows, after, key=lambda row: collection.cards[row][CARD_ID])
    items = [item_details(index, collection, row) for row in rows[start : start + size]]
    return items, len(rows), start + size < len(rows)


def collection_details(collection: Collection, pattern_limit: int) -> dict[str, Any]:
    patterns, summary = collection.patterns, collection.topic_summary
    lattice, sizes = patterns.lattice, patterns.lattice.extents.sizes()
    border = np.flatnonzero(lattice.maximal)
    largest = border[np.argsort(-sizes[border], kind="stable")[:pattern_limit]]
    topics = zip(summary.words, summary.shares.tolist(), summary.correlations.tolist(), strict=True)
    return {
        "level": collection.level,
        "item_count": collection.size,
        "term_count": len(collection.vocabulary.words),
        "assign": patterns.assign,
        "minsup": patterns.minsup,
        "concept_count": len(lattice.intents),
        "pattern_count": len(border),
        "topics": [
            {"id": topic, "words": words, "share": share, "correlations": correlations}
            for topic, (words, share, correlations) in enumerate(topics)
        ],
        "patterns": [
            {"topics": lattice.intents[concept].tolist(), "item_count": int(sizes[concept])}
            for concept in largest
        ],
        "cluster_count": len(collection.clusters.members),
        "attributes": list(map(_attribute_details, collection.attributes.values())),
    }


def _attribute_details(attribute: Attribute) -> dict[str, Any]:
    holders = attribute.holders.sizes()
    values = np.arange(1, len(holders))
    commonest = best_first(values, holders[1:].astype(float), EXAMPLE_VALUES)[0]
    return {
        "name": attribute.name,
        "kind": attribute.kind,
        "item_count": len(attribute.of_items) - int(holders[0]),
        "examples": attribute.values.take(commonest.tolist()),
    }
