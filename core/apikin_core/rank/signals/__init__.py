"""The signals that the default strategy adds up. Each is bound to one query."""

from typing import NamedTuple, Protocol

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask


class Signal(Protocol):
    def candidates(self, count: int, admitted: Mask) -> Ints:
        """`count` promising admitted rows, ascending. Fewer means that no other would score."""

    def scores(self, rows: Ints) -> Floats:
        """0 for no evidence, and about 1 for a very good match. `rows` are distinct."""


class Evidence(NamedTuple):
    name: str
    weight: float
    signal: Signal
    reserve: bool = False  # asked for candidates only when the others have too few


def to_visit(count: int, admitted: Mask) -> int:
    """How many items to look at so that about `count` of them are admitted."""
    return count * len(admitted) // max(int(np.count_nonzero(admitted)), 1)
