"""Splits a catalogue into groups of operations that do one job in different APIs.

A group is a leader and the operations that do *its* job, so nothing is chained in by way of a
third. Every operation is searched for, so none with a duplicate is left out.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, best_first
from apikin_core.overlap.search import Scope
from apikin_core.rank.same_job import CANDIDATES, SameJob
from apikin_core.search.job_arrays import Job
from apikin_core.text.lexicon import ACTION

_LEAST_COHERENCE = 0.05
_UPKEEP = sum(ACTION[name] for name in ("get", "list", "update", "delete", "attach", "detach"))
# Whoever has a resource has these actions for it, so they say less than `send` or `convert`.
_ROUTINE = ((_UPKEEP, 0.2), (_UPKEEP | ACTION["create"], 0.5))


class Group(NamedTuple):
    scope: Scope
    leader: int
    members: Ints  # the likeliest first
    chances: Floats
    boilerplate: bool
    distinction: float  # from 0 for a job that any API may have, to 1


def find_groups(scope: Scope, least: float, least_best: float) -> Iterator[Group]:
    """Each member's chance is `least` or more, and the best one's `least_best` or more."""
    same_job, free = scope.same_job, scope.searched.copy()
    matches = {}
    for row in free.nonzero()[0].tolist():
        rows, chances = _matches(same_job, row, scope.searched, least)
        if len(rows) and chances[0] >= least_best:
            matches[row] = rows, chances
    # Those with the most and the best matches lead, since they word the job most plainly.
    for leader in sorted(matches, key=lambda row: -float(matches[row][1] @ matches[row][1])):
        if not free[leader]:
            continue
        rows, chances = matches[leader]
        new = free[rows]
        new[0] |= not (chances[new] >= least_best).any()  # its best match is in another group
        parts = [(rows[new], chances[new])]
        free[leader] = free[rows] = False
        while 2 * len(rows) > CANDIDATES:  # there may be more than one search returns
            rows, chances = _matches(same_job, leader, free, least)
            parts.append((rows, chances))
            free[rows] = False
        members, chances = map(np.concatenate, zip(*parts, strict=True))
        order, job = (-chances).argsort(kind="stable"), same_job.job_at(leader)
        distinction = _distinction(same_job, job, leader, members)
        yield Group(scope, leader, members[order], chances[order], job.is_boilerplate, distinction)


def _matches(same_job: SameJob, row: int, admitted: Mask, least: float) -> tuple[Ints, Floats]:
    rows, chances = same_job.matches_at(row, admitted, CANDIDATES, least)
    return best_first(rows, chances) if len(rows) > 1 else (rows, chances)


def _distinction(same_job: SameJob, job: Job, leader: int, members: Ints) -> float:
    """High if the subject is rare, the action is not routine, and the APIs are in one field.

    Ten messaging APIs that send an SMS share a capability; ten of any kind that list tags do not.
    """
    coherence = max(same_job.coherence(leader, members), _LEAST_COHERENCE)
    share = next((share for actions, share in _ROUTINE if not job.actions & ~actions), 1)
    return float(share * job.rarity**1.5 * coherence)
