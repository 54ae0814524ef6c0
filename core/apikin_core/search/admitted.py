"""Helpers for searching under a mask of admitted rows. None admits every row."""

import numpy as np

from apikin_core.arrays import Ints, Mask


def to_visit(count: int, admitted: Mask | None) -> int:
    """How many items to look at so that about `count` of them are admitted."""
    if admitted is None:
        return count
    return count * len(admitted) // max(int(np.count_nonzero(admitted)), 1)


def only_admitted(rows: Ints, admitted: Mask | None) -> Ints:
    return rows if admitted is None else rows.compress(admitted.take(rows))
