"""The part of the concept lattice around one item. protos/apikin/v1 documents the fields."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from apikin_core.answer import PatternTopic
from apikin_core.arrays import best_first, distinct
from apikin_core.store.layout import Collection
from apikin_core.store.records import Card
from apikin_core.topics.mfi import concepts_within
from apikin_core.topics.vectors import topics_of

EXAMPLE_ITEMS = 5


class Concept(NamedTuple):
    id: int
    topics: Sequence[PatternTopic]
    item_count: int
    parents: Sequence[int]
    pattern: bool
    examples: Sequence[Card]
    example_scores: Sequence[float]


def lattice_around(collection: Collection, row: int) -> list[Concept]:
    """The frequent concepts that hold an item, those with the fewest topics first."""
    lattice, vectors = collection.patterns.lattice, collection.topic_vectors
    words = collection.topic_summary.words
    concepts = distinct(np.append(concepts_within(lattice, topics_of(collection, row)), 0))
    concepts = concepts[concepts < len(lattice.intents)]
    cosines = (vectors @ vectors[row]).clip(0, 1)
    found = []
    for concept in sorted(concepts.tolist(), key=lambda concept: len(lattice.intents[concept])):
        extent = lattice.extents[concept]
        others = extent[extent != row]
        if len(others) == len(extent):  # an item with no modelled term is not even in the top
            continue
        rows, scores = best_first(others, cosines[others], EXAMPLE_ITEMS)
        found.append(
            Concept(
                id=concept,
                topics=[PatternTopic(t, words[t]) for t in lattice.intents[concept].tolist()],
                item_count=len(extent),
                parents=lattice.parents[concept].tolist(),
                pattern=bool(lattice.maximal[concept]),
                examples=collection.cards_at(rows.tolist()),
                example_scores=scores.tolist(),
            )
        )
    return found
