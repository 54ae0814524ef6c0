"""The catalogue's own groups: duplicates across APIs, then versions of one API, then boilerplate.

A group is a leader and the operations that do *its* job, so nothing is chained in by way of a
third. Leaders are taken a batch at a time, the most strongly linked first, and each batch's groups
are ranked and sent before the next is judged.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from apikin_core.overlap.boilerplate import is_boilerplate
from apikin_core.overlap.links import find_links
from apikin_core.overlap.search import Kind, Overlap, Search
from apikin_core.store.layout import Neighbours

_BATCH = 5_000  # verdicts
_MOST_JUDGED = 1_000  # for one group
_CANDIDATES = 4


class Group(NamedTuple):
    strength: float  # the sum, over the other APIs, of each one's best score
    leader: int
    members: list[int]


def survey(search: Search, neighbours: Neighbours, limit: int) -> Iterator[Overlap]:
    grouper = _Grouper(search, neighbours)
    yield from islice(_overlaps(search, grouper.duplicates(), "duplicate"), limit or None)
    yield from islice(_overlaps(search, _versions(search), "version"), limit or None)
    boilerplate = iter(_ranked(grouper.boilerplate))
    yield from islice(_overlaps(search, boilerplate, "boilerplate"), limit or None)


class _Grouper:
    def __init__(self, search: Search, neighbours: Neighbours) -> None:
        self._search = search
        self._links = find_links(search, neighbours)
        self._taken: dict[int, bool] = {}  # whether each row's group is boilerplate
        self._verdicts = 0  # in this batch
        self.boilerplate: list[Group] = []  # set aside while looking for duplicates

    def duplicates(self) -> Iterator[Group]:
        groups = []
        for leader in self._links.leaders.tolist():
            if group := self._duplicates_of(leader):
                groups.append(group)
            if self._verdicts >= _BATCH:
                yield from _ranked(groups)
                groups, self._verdicts = [], 0
        yield from _ranked(groups)

    def _duplicates_of(self, leader: int) -> Group | None:
        if leader in self._taken:
            return None
        search, scores = self._search, self._grow(leader)
        members = [row for row in scores if row not in self._taken]
        if not members:
            return None
        common = any(map(self._taken.get, scores)) or is_boilerplate(
            search, search.jobs.at(leader), scores
        )
        self._taken.update(dict.fromkeys([leader, *members], common))
        best = {search.api_of[row]: scores[row] for row in sorted(members, key=scores.__getitem__)}
        group = Group(sum(best.values()), leader, members)
        if common:
            self.boilerplate.append(group)
        return None if common else group

    def _grow(self, leader: int) -> dict[int, float]:
        """The scores of those that do the leader's job, found by following their links."""
        search, links = self._search, self._links
        job, api = search.jobs.at(leader), search.api_of[leader]
        pending = links.of[leader].tolist()
        if leader in links.crowded:
            outside = search.admitted & (search.api_of != api)
            found = search.candidates(outside, _CANDIDATES, seeds=[leader])
            pending = links.first_version[found].tolist()
        judged: set[int] = set()
        scores: dict[int, float] = {}
        while pending := [row for row in dict.fromkeys(pending) if row not in judged]:
            pending = pending[: _MOST_JUDGED - len(judged)]
            judged.update(pending)
            matches = search.same_job(job, (row for row in pending if search.api_of[row] != api))
            scores.update((row, verdict.score) for row, verdict in matches.items())
            free = (row for row in matches if row not in self._taken)
            pending = [linked for row in free for linked in links.of[row].tolist()]
        self._verdicts += len(judged)
        return scores


def _versions(search: Search) -> Iterator[Group]:
    """Groups of versions, the most often repeated first."""
    versions = search.collection.versions
    sizes = np.bincount(versions.group[search.admitted])[: len(versions.members)]
    for group in (-sizes).argsort(kind="stable")[: np.count_nonzero(sizes > 1)]:
        leader, *members = versions.members[group][0]
        yield Group(len(members), leader, members[:_MOST_JUDGED])


def _ranked(groups: list[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (-group.strength, group.leader))


def _overlaps(search: Search, groups: Iterator[Group], kind: Kind) -> Iterator[Overlap]:
    """Members are judged again here: keeping every verdict would cost more than it saves."""
    for _, leader, members in groups:
        job = search.jobs.at(leader)
        if matches := search.same_job(job, members):
            overlap = search.overlap(search.collection.card(leader), job, matches, kind)
            if kind == "version":
                overlap.matches.collapsed.clear()  # each version is a match of its own
            yield overlap
