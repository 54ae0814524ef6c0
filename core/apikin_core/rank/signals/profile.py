"""Nearness to a profile's wishes."""

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.rank.answer import WishMatch
from apikin_core.rank.profile import Profile


class Wishes:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        return np.sort(self._profile.nearest(admitted, count)[0])

    def scores(self, rows: Ints) -> Floats:
        return (1 - self._profile.one_way(rows)).astype(np.float32)

    def matches(self, rows: Ints) -> list[list[WishMatch]]:
        return list(map(self._profile.matches, rows.tolist()))
