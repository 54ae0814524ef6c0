"""One call's view of the catalogue: what may be a match, and the matches of a draft's operation."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from apikin_core.answer import Answer, Explanation
from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.catalog.model import Level
from apikin_core.errors import QueryError
from apikin_core.query import DEFAULT_STRATEGY, MAX_EXCLUDED
from apikin_core.rank.request import Draft
from apikin_core.rank.same_job import SAME_JOB, SameJob
from apikin_core.rank.versions import collapsed_into
from apikin_core.search.job_arrays import Job
from apikin_core.store.layout import Index
from apikin_core.store.records import Card

NEAR_MISSES = 3
_LIKELY = 0.5  # a gate must miss little, but a report must be mostly right
_LEAST_NEAR_MISS = 0.01


class Verdict(NamedTuple):
    matches: Answer
    nearest: Answer  # empty if there are matches
    boilerplate: bool


class Match(NamedTuple):
    card: Card
    chance: float
    explanation: Explanation
    versions: list[str]
    deprecated: bool


class Scope(NamedTuple):
    """The operations, or the records: the services that have no operations."""

    same_job: SameJob
    admitted: Mask
    searched: Mask  # of those, one from each group of versions

    @classmethod
    def of(cls, same_job: SameJob, admitted: Mask) -> "Scope":
        return cls(same_job, admitted, same_job.current_among(admitted))

    def matches(self, job: Job, rows: Ints, chances: Floats) -> list[Match]:
        collection, listed = self.same_job.collection, rows.tolist()
        versions = collapsed_into(collection.versions, listed, self.admitted, ())
        parts = collection.cards_at(listed), chances.tolist(), self.same_job.explain(job, rows)
        return [
            Match(*part, versions.get(place, []), listed[place] in collection.deprecated)
            for place, part in enumerate(zip(*parts, strict=True))
        ]


class Search:
    def __init__(
        self,
        index: Index,
        same_jobs: Mapping[Level, SameJob],
        exclude: Sequence[str],
        min_score: float | None,
    ) -> None:
        self.min_score = SAME_JOB if min_score is None else min_score
        self.min_group_score = _LIKELY if min_score is None else min_score
        if not 0 <= self.min_score <= 1:
            raise QueryError("min_score must lie between 0 and 1")
        if len(exclude) > MAX_EXCLUDED:
            raise QueryError(f"{len(exclude):,} ids are excluded: the limit is {MAX_EXCLUDED:,}")
        self.index = index
        self.services = index.collections["service"]
        self.unmatched_exclusions = [
            item_id
            for item_id in dict.fromkeys(exclude)
            if all(each.ids.find(item_id) is None for each in index.collections.values())
        ]
        scopes = [Scope.of(each, self._all_but(each, exclude)) for each in same_jobs.values()]
        self.scopes = [scope for scope in reversed(scopes) if scope.admitted.any()]
        self._level: Level = "operation" if "operation" in same_jobs else "service"
        self._latest: tuple[tuple[int, ...], list[Scope]] = (), self.scopes

    def find(self, draft: Draft, without_services: Sequence[int] = ()) -> Verdict:
        """`without_services` are rows to leave out, with their other versions."""
        found: list[Match] = []
        boilerplate = False
        for scope in self._scopes_without(tuple(without_services)):
            same_job = scope.same_job
            job = same_job.job_of(*draft)
            rows, chances = same_job.search(job, scope.searched)
            count = int(np.count_nonzero(chances >= self.min_score)) or min(
                int(np.count_nonzero(chances >= _LEAST_NEAR_MISS)), NEAR_MISSES
            )
            found += scope.matches(job, rows[:count], chances[:count])
            boilerplate |= job.is_boilerplate
        found.sort(key=lambda match: -match.chance)
        matches = [match for match in found if match.chance >= self.min_score]
        nearest = [] if matches else found[:NEAR_MISSES]
        return Verdict(self.answer(matches), self.answer(nearest), boilerplate)

    def answer(self, matches: Sequence[Match]) -> Answer:
        return Answer(
            self._level,
            DEFAULT_STRATEGY,
            [match.card for match in matches],
            [match.chance for match in matches],
            collapsed={n: match.versions for n, match in enumerate(matches) if match.versions},
            explanations=[match.explanation for match in matches],
            deprecated=[n for n, match in enumerate(matches) if match.deprecated],
        )

    def _scopes_without(self, services: tuple[int, ...]) -> list[Scope]:
        """The latest are kept, since all operations of a draft leave out the same services."""
        if self._latest[0] != services:
            self._latest = (
                services,
                [
                    Scope.of(same_job, admitted & self._outside(same_job, services))
                    for same_job, admitted, _ in self.scopes
                ],
            )
        return self._latest[1]

    def _outside(self, same_job: SameJob, services: Iterable[int]) -> Mask:
        return ~np.isin(same_job.api_of, self.services.versions.group[list(services)])

    def _all_but(self, same_job: SameJob, ids: Sequence[str]) -> Mask:
        """Other versions go too."""
        collection, group_of = same_job.collection, same_job.collection.versions.group
        services, rows = (
            [row for row in map(each.ids.find, ids) if row is not None]
            for each in (self.services, collection)
        )
        admitted = self._outside(same_job, services) & ~np.isin(group_of, group_of[rows])
        if collection is self.services:
            admitted &= self.index.operations_of.sizes() == 0
        return admitted
