"""The cosine of sentence vectors."""

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.rank.signals import Features, Signal
from apikin_core.search import vectors
from apikin_core.store.layout import SentenceVectors


class Meaning(Signal):
    """Of seeds and drafts."""

    def __init__(self, stored: SentenceVectors, wanted: Floats) -> None:
        """An item scores by the nearest of `wanted`."""
        self._stored = stored
        self._wanted = wanted

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        return vectors.nearest(self._stored, self._wanted, count, admitted)

    def scores(self, rows: Ints) -> Floats:
        scores: Floats = vectors.cosines(self._stored, self._wanted, rows).max(axis=0, initial=0)
        return scores


class TextMeaning(Signal):
    """Of a text: as a whole, clause by clause, and with the item's service."""

    def __init__(
        self,
        stored: SentenceVectors,
        wanted: Floats,
        baseline: float,
        services: tuple[SentenceVectors, Ints] | None,
    ) -> None:
        """`wanted` is what `Encoder.query_vectors` gave. `services` has each operation's too."""
        self._stored = stored
        self._wanted = wanted
        self._baseline = baseline
        self._services = services

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        return vectors.nearest(self._stored, self._wanted, count, admitted)

    def features(self, rows: Ints) -> Features:
        cosines = self._scaled(vectors.cosines(self._stored, self._wanted, rows))
        whole, best = cosines[0], cosines.max(axis=0)
        of_service = whole
        if self._services:
            stored, service_of = self._services
            services, places = np.unique(service_of.take(rows), return_inverse=True)
            of_service = self._scaled(vectors.cosines(stored, self._wanted[:1], services))[
                0, places
            ]
        return {
            "cosine": best,
            "cosine squared": best * np.abs(best),
            "cosine of the whole": whole,
            "cosine of service": of_service,
        }

    def _scaled(self, cosines: Floats) -> Floats:
        """Models differ in what they give unrelated texts. Here that is 0 for all."""
        return (cosines - self._baseline) / (1 - self._baseline)
