"""The cosine of sentence vectors, with candidates from the nearest k-means lists."""

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, distinct, greatest, unit_length
from apikin_core.rank.signals import to_visit
from apikin_core.store.layout import SentenceVectors
from apikin_core.store.signs import sign_bits

GIBBERISH = 0.45  # the cosine that a text with no known word may reach by chance
_COMPARED = 30  # members of lists whose signs are compared, for each candidate wanted
_SHORTLISTED = 2  # and those whose cosine is then computed


class Meaning:
    def __init__(self, stored: SentenceVectors, vectors: Floats, least: float = 0) -> None:
        """An item scores by the nearest of `vectors`, and not at all below the cosine `least`."""
        self._stored = stored
        self._vectors = vectors
        self._least = least

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        stored, lists = self._stored, self._stored.lists
        nearest = (-np.maximum.reduce(self._vectors @ stored.centroids.T)).argsort()
        budget = to_visit(_COMPARED * count, admitted)
        probed = lists.sizes().take(nearest).cumsum().searchsorted(budget) + 1
        places = lists.positions(nearest[:probed]).values
        if admitted is not None:
            places = places.compress(admitted.take(lists.values.take(places)))
        signs = stored.signs.take(places, axis=1)
        listed = max(_SHORTLISTED * count // len(self._vectors), count)
        shortlists = [
            greatest(places, np.add.reduce(np.bitwise_count(signs ^ other), dtype="f4"), listed)
            for other in ~sign_bits(unit_length(self._vectors), stored.centre)[:, :, None]
        ]
        rows = distinct(lists.values.take(np.concatenate(shortlists))).astype(np.intp)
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
