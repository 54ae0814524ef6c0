"""The cosine of topic vectors, with candidates from the MFI-tree and the lattice above it."""

from collections.abc import Sequence

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import NO_ROWS, Floats, Ints, Mask, distinct, greatest
from apikin_core.rank.request import Request
from apikin_core.rank.signals import Signal
from apikin_core.search.admitted import only_admitted
from apikin_core.store.layout import Collection
from apikin_core.topics.inference import assigned_topics
from apikin_core.topics.mfi import companions, concepts_within
from apikin_core.topics.vectors import shared_patterns

_CHANCE = 0.3  # the cosine that unrelated items reach through the prior alone
_COMPARED = 8  # members of patterns looked at for each candidate wanted


class SharedTopics(Signal):
    def __init__(self, collection: Collection, vector: Floats, seeds: Sequence[int]) -> None:
        self._patterns = collection.patterns
        self._vectors = collection.topic_vectors
        self._seeds = seeds
        self._vector = vector

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        """The seeds' patterns. If they are too small, their parents too, a level at a time."""
        lattice = self._patterns.lattice
        found = [NO_ROWS, *(companions(self._patterns.tree, seed) for seed in self._seeds)]
        concepts = concepts_within(lattice, assigned_topics(self._vector, self._patterns.assign))
        sizes = lattice.intents.take(concepts).sizes()
        for size in range(self._patterns.assign, -1, -1):
            rows = distinct(np.concatenate(found))
            rows = only_admitted(rows, admitted)
            if len(rows) >= count or not size:
                break
            found = [rows, lattice.extents.take(concepts[sizes == size]).values]
        rows = rows[:: max(1, len(rows) // (_COMPARED * count))]
        return greatest(rows, self.scores(rows), count)

    def scores(self, rows: Ints) -> Floats:
        cosines = np.vecdot(self._vectors.take(rows, axis=0), self._vector)
        scores: Floats = np.maximum(cosines - _CHANCE, 0) * np.float32(1 / (1 - _CHANCE))
        return scores

    def explain(self, request: Request, rows: Ints, explanations: Sequence[Explanation]) -> None:
        patterns = shared_patterns(request.collection, self._vector, rows)
        for why, pattern in zip(explanations, patterns, strict=True):
            why.pattern = pattern
