"""What speaks for an item whatever is asked."""

import numpy as np

from apikin_core.arrays import Ints
from apikin_core.rank.signals import Features, Signal
from apikin_core.rank.signals.service import NamedService
from apikin_core.search.standing import STANDING
from apikin_core.store.layout import Subjects


class Standing(Signal):
    def __init__(self, subjects: Subjects, service: NamedService) -> None:
        self._standing = subjects.standing
        self._service = service

    def features(self, rows: Ints) -> Features:
        features = dict(zip(STANDING, self._standing.take(rows, axis=0).T, strict=True))
        # One of thousands is less likely to be wanted, unless its service was asked for.
        unnamed = 1 - np.minimum(2 * self._service.strength(rows), 1)
        return features | {"service size": features["service size"] * unnamed}
