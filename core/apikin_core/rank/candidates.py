"""Which items are worth scoring."""

from functools import reduce

import numpy as np

from apikin_core.arrays import NO_ROWS, Ints, union
from apikin_core.rank.request import Request
from apikin_core.rank.signals import Evidence
from apikin_core.search.admitted import only_admitted

_SCORED_WHOLE = 1_500  # where a filter leaves no more items than this, all are the pool


def all_candidates(request: Request, size: int) -> Ints | None:
    """Every admitted row, if they are so few that choosing among them would save nothing."""
    admitted = request.admitted
    if request.collection.size <= 2 * size:
        return only_admitted(np.arange(request.collection.size), admitted)
    if admitted is not None and np.count_nonzero(admitted) <= _SCORED_WHOLE:
        return admitted.nonzero()[0]
    return None


def candidates(request: Request, evidence: list[Evidence], size: int) -> tuple[Ints, bool]:
    """About `size` rows from each signal, and whether no other row would score."""
    admitted = request.admitted
    if (whole := all_candidates(request, size)) is not None:
        return whole, True
    found = [each.signal.candidates(size, admitted) for each in evidence if not each.fallback]
    if complete := max([0, *map(len, found)]) < size:
        found += [each.signal.candidates(size, admitted) for each in evidence if each.fallback]
        complete = max([0, *map(len, found)]) < size
    # `union` returns one signal's own array if it can, and that signal then reuses its scores.
    return reduce(union, found, NO_ROWS), complete
