"""The cosine of sentence vectors, with candidates from the nearest k-means lists."""

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, distinct, greatest
from apikin_core.rank.signals import only_admitted, to_visit
from apikin_core.store.layout import SentenceVectors

GIBBERISH = 0.45  # the cosine that a text with no known word may reach by chance
_COMPARED = 24  # members of lists looked at for each candidate wanted


class Meaning:
    def __init__(self, stored: SentenceVectors, vectors: Floats, least: float = 0) -> None:
        """An item scores by the nearest of `vectors`, and not at all below the cosine `least`."""
        self._stored = stored
        self._vectors = vectors
        self._least = least

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        lists = self._stored.lists
        nearest = (-(self._stored.centroids @ self._vectors.T).max(axis=1)).argsort()
        budget = to_visit(_COMPARED * count, admitted)
        probed = lists.sizes().take(nearest).cumsum().searchsorted(budget) + 1
        rows: Ints = lists.take(nearest[:probed]).values
        rows = distinct(only_admitted(rows, admitted))
        return greatest(rows, self.scores(rows), count)

    def scores(self, rows: Ints) -> Floats:
        cosines = np.empty(len(rows), np.float32)
        for start in range(0, len(rows), 256):  # a block of floats then stays in the cache
            block = self._stored.codes.take(rows[start : start + 256], axis=0).astype(np.float32)
            cosines[start : start + 256] = np.vecdot(block, self._vectors[:, None]).max(axis=0)
        cosines *= self._stored.scales.take(rows)
        scores: Floats = cosines * (cosines >= self._least)
        return scores


def stored_vector(stored: SentenceVectors, row: int) -> Floats:
    vector: Floats = stored.codes[row] * stored.scales[row]
    return vector
