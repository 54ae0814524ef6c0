"""The cosine of sentence vectors."""

from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.compiled import kernel
from apikin_core.rank.signals import Signal
from apikin_core.search.vectors import Vectors, cosines

FEATURES = ("cosine", "cosine squared", "cosine of the whole", "cosine of service")


class Meaning(Signal):
    """Of seeds and drafts."""

    def __init__(self, stored: Vectors, wanted: Floats) -> None:
        """An item scores by the nearest of `wanted`."""
        self._stored = stored
        self._wanted = wanted

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        return self._stored.nearest(self._wanted, count, admitted)

    def scores(self, rows: Ints) -> Floats:
        scores: Floats = self._stored.cosines(self._wanted, rows).max(axis=0, initial=0)
        return scores


class Space(NamedTuple):
    """The vectors that a text is compared with."""

    items: Vectors
    services: Vectors  # the same, if the items are services or those have no vectors
    service_of: Ints  # for each item, its row there
    baseline: float  # models differ in what they give unrelated texts; in the features that is 0


@kernel
def fill(table: Floats, first: int, rows: Ints, space: Space, wanted: Floats) -> None:
    """Of a text: as a whole, clause by clause, and with the item's service."""
    services = np.empty(len(rows), np.int64)
    for column, row in enumerate(rows):
        services[column] = space.service_of[row]
    own = cosines(space.items.codes, space.items.scales, wanted, rows)
    theirs = cosines(space.services.codes, space.services.scales, wanted[:1], services)
    zero, scale = space.baseline, 1 / (1 - space.baseline)
    for column in range(len(rows)):
        best = own[0, column]
        for clause in range(1, len(own)):
            best = max(best, own[clause, column])
        scaled = (best - zero) * scale
        table[first, column], table[first + 1, column] = scaled, scaled * abs(scaled)
        table[first + 2, column] = (own[0, column] - zero) * scale
        table[first + 3, column] = (theirs[0, column] - zero) * scale
