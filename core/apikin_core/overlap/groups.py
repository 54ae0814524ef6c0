"""Splits a catalogue into groups of operations that do one job in different APIs.

A group is a leader and the operations that do *its* job, so nothing is chained in by way of a
third. Every operation that is in no group yet is searched for, so none with a duplicate is left out.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Floats, Ints
from apikin_core.overlap.search import Scope
from apikin_core.rank.same_job import CANDIDATES, Job

_LEAST_COHERENCE = 0.05


class Group(NamedTuple):
    scope: Scope
    leader: int
    members: Ints  # the likeliest first
    chances: Floats
    boilerplate: bool
    distinction: float  # from 0 for a job that any API may have, to 1


def find_groups(scope: Scope, min_score: float) -> Iterator[Group]:
    same_job, free = scope.same_job, scope.searched.copy()
    rows = free.nonzero()[0]
    # The most plainly worded lead, since more of the others resemble them.
    for leader in rows[same_job.jobs.terms.sizes()[rows].argsort(kind="stable")].tolist():
        if not free[leader]:
            continue
        job, api = same_job.job_at(leader), int(same_job.api_of[leader])
        found, chances = same_job.search(job, scope.searched, api, by_meaning=False)
        if not len(found) or chances[0] < min_score:
            continue
        parts = []
        new = (chances >= min_score) & free[found]
        crowded = len(found) == CANDIDATES and 2 * np.count_nonzero(chances >= min_score) > len(found)
        new[0] |= not new.any()  # its only duplicates are in other groups
        while new.any():
            parts.append((found[new], chances[new]))
            free[found[new]] = False
            if not crowded:
                break
            found, chances = same_job.search(job, free, api, by_meaning=False)
            new = chances >= min_score
        free[leader] = False
        members, chances = map(np.concatenate, zip(*parts, strict=True))
        order = (-chances).argsort(kind="stable")
        distinction = _distinction(scope, job, leader, members)
        yield Group(scope, leader, members[order], chances[order], job.is_boilerplate, distinction)


def _distinction(scope: Scope, job: Job, leader: int, members: Ints) -> float:
    """High if the subject is rare in the catalogue and the APIs are in one field.

    Ten messaging APIs that send an SMS share a capability; ten of any kind that list tags do not.
    """
    same_job = scope.same_job
    own = job.strengths == 1
    rarity = same_job.jobs.rarity[job.terms[own]] @ job.word_weights[job.word_of[own]] ** 2
    return float(rarity) ** 2 * max(same_job.coherence(leader, members), _LEAST_COHERENCE)
