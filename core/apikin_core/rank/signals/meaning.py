"""The cosine of sentence vectors."""

from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.rank.signals import Signal
from apikin_core.search import vectors
from apikin_core.store.layout import SentenceVectors

CHANCE_COSINE = 0.45  # what a text with no known word may reach by chance


class Meaning(Signal):
    def __init__(self, stored: SentenceVectors, wanted: Floats, least: float = 0) -> None:
        """An item scores by the nearest of `wanted`, and not at all below the cosine `least`."""
        self._stored = stored
        self._wanted = wanted
        self._least = least

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        return vectors.nearest(self._stored, self._wanted, count, admitted)

    def scores(self, rows: Ints) -> Floats:
        cosines = vectors.cosines(self._stored, self._wanted, rows)
        scores: Floats = cosines * (cosines >= self._least)
        return scores
