"""What checking a draft and surveying the catalogue share: candidates, verdicts and answers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from apikin_core.answer import Answer, OverlapTotals
from apikin_core.arrays import Mask
from apikin_core.catalog.model import Level
from apikin_core.errors import QueryError
from apikin_core.overlap.sameness import DEFAULT_MIN_SCORE, Job, Jobs, Verdict, judge
from apikin_core.query import DEFAULT_QUERY, DEFAULT_STRATEGY, MAX_EXCLUDED
from apikin_core.rank.request import Drafts, Request
from apikin_core.rank.strategy import Strategy
from apikin_core.rank.versions import collapsed_into
from apikin_core.search.ids import service_rows
from apikin_core.store.layout import Index
from apikin_core.store.records import Card

Kind = Literal["", "duplicate", "version", "boilerplate"]
Matches = dict[int, Verdict]  # by row


class Overlap(NamedTuple):
    operation: Card
    matches: Answer
    kind: Kind
    warnings: Sequence[str] = ()  # what could not be read of a draft; only in its first overlap
    totals: OverlapTotals | None = None  # only in the first overlap of a survey


class Search:
    """One call's view of the operations, or of the services where there are no operations."""

    def __init__(
        self,
        index: Index,
        rankers: Mapping[tuple[Level, str], Strategy],
        exclude: Sequence[str],
        min_score: float | None,
    ) -> None:
        self.min_score = DEFAULT_MIN_SCORE if min_score is None else min_score
        if not 0 <= self.min_score <= 1:
            raise QueryError("min_score must lie between 0 and 1")
        if len(exclude) > MAX_EXCLUDED:
            raise QueryError(f"{len(exclude):,} ids are excluded: the limit is {MAX_EXCLUDED:,}")
        self._index = index
        self.services = index.collections["service"]
        self.collection = index.collections.get("operation", self.services)
        self.jobs = Jobs(self.collection)
        self._ranker = rankers[self.collection.level, DEFAULT_STRATEGY]
        self.service_of = service_rows(self.collection.level, index.operations_of)
        self.api_of = self.services.versions.group[self.service_of]  # an API is all its versions
        self.admitted = self._all_but(exclude)

    def candidates(
        self, admitted: Mask, count: int, *, seeds: Sequence[int] = (), drafts: Drafts = ()
    ) -> list[int]:
        """The likest rows, one from each group of versions."""
        request = Request(
            DEFAULT_QUERY, self._index, self.collection, count, seeds, drafts, admitted=admitted
        )
        found: list[int] = []
        for rows, _ in self._ranker.rank(request).tiers:
            found += rows[:count].tolist()
            if len(found) >= count:
                break
        return found[:count]

    def same_job(self, job: Job, rows: Iterable[int]) -> Matches:
        verdicts = ((row, judge(job, self.jobs.at(row))) for row in rows)
        return {row: verdict for row, verdict in verdicts if verdict.score >= self.min_score}

    def overlap(self, card: Card, job: Job, matches: Matches, kind: Kind) -> Overlap:
        rows = sorted(matches, key=lambda row: (-matches[row].score, row))
        versions = self.collection.versions
        answer = Answer(
            self.collection.level,
            DEFAULT_STRATEGY,
            self.collection.cards_at(rows),
            [matches[row].score for row in rows],
            collapsed=collapsed_into(versions, rows, self.admitted, ()),
            explanations=[self.jobs.explain(job, self.jobs.at(row), matches[row]) for row in rows],
        )
        return Overlap(card, answer, kind if rows else "")

    def _all_but(self, ids: Sequence[str]) -> Mask:
        """Other versions go too. An unknown id is ignored: a new API is not in the index yet."""
        admitted = np.ones(self.collection.size, np.bool_)
        for collection, group_of in (
            (self.services, self.api_of),
            (self.collection, self.collection.versions.group),
        ):
            rows = [row for row in map(collection.ids.find, ids) if row is not None]
            admitted &= ~np.isin(group_of, collection.versions.group[rows])
        return admitted
