"""The signals that the default strategy adds up. Each is bound to one query."""

from typing import NamedTuple, Protocol

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask

FIRST_POOL = 192  # candidates that each signal gives for a first page


class Signal(Protocol):
    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        """`count` promising admitted rows, ascending. None admits all.

        Fewer means that no other would score.
        """

    def scores(self, rows: Ints) -> Floats:
        """0 for no evidence, and about 1 for a very good match. `rows` are distinct."""


class Evidence(NamedTuple):
    name: str
    weight: float
    signal: Signal
    reserve: bool = False  # asked for candidates only when the others have too few


def to_visit(count: int, admitted: Mask | None) -> int:
    """How many items to look at so that about `count` of them are admitted."""
    if admitted is None:
        return count
    return count * len(admitted) // max(int(np.count_nonzero(admitted)), 1)


def only_admitted(rows: Ints, admitted: Mask | None) -> Ints:
    return rows if admitted is None else rows.compress(admitted.take(rows))
