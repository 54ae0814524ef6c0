"""Field-weighted words."""

from collections.abc import Sequence

import numpy as np

from apikin_core.arrays import NO_ROWS, NO_SCORES, Floats, Ints, Mask
from apikin_core.rank.search import TermSearch
from apikin_core.rank.signals import FIRST_POOL
from apikin_core.rank.terms import Term
from apikin_core.store.layout import Postings

_CLAUSE_LEVELLING = 0.7  # 1 would make every clause's best item score the same
_CLAUSE_LEADERS = FIRST_POOL  # the best items, among which each clause's best is looked for
_WORDS_SHOWN = 8


class Words:
    def __init__(self, postings: Postings, terms: Sequence[Term]) -> None:
        self.terms = terms
        numbers, weights, _ = zip(*terms)  # noqa: B905  (strict costs a third more)
        self._search = TermSearch(postings, numbers, weights)
        self._latest = NO_ROWS, NO_SCORES  # candidates are usually scored next

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        self._latest = self._search.best(count, admitted)
        return self._latest[0]

    def scores(self, rows: Ints) -> Floats:
        return self._latest[1] if rows is self._latest[0] else self._search.scores(rows)

    def best_score(self) -> float:
        return float(self._search.best(1, None)[1][0])

    def matched(self, rows: Ints) -> list[list[int]]:
        """For each row, the places in `terms` of those that it has, the weightiest first."""
        gains = self._search.gains(rows).T
        orders = (-gains).argsort(kind="stable")[:, :_WORDS_SHOWN].tolist()
        return [order[:n] for order, n in zip(orders, np.count_nonzero(gains, axis=1), strict=True)]


class Clauses(Words):
    """A request of many steps. The best item for a short step ranks with that for a long one."""

    def __init__(
        self, postings: Postings, terms: Sequence[Term], clauses: Sequence[Sequence[Term]]
    ) -> None:
        super().__init__(postings, terms)
        held = [{term.number for term in clause} for clause in clauses]
        members = np.array([[t.number in each for t in terms] for each in held], np.float32)
        # The scales come from all items, so that a filter changes no score.
        self._leaders, totals = self._search.best(_CLAUSE_LEADERS, None)
        self._leader_gains = self._search.gains(self._leaders)
        tops = np.maximum(np.maximum.reduce(members @ self._leader_gains, axis=1), 1e-6)
        levels = (tops / tops.max()) ** -_CLAUSE_LEVELLING * (totals.max() / tops.max())
        self._mixes = (members * levels[:, None] + 1) / 2  # half the clause, half the whole

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        if count == _CLAUSE_LEADERS and admitted is None:
            return self._leaders
        return super().candidates(count, admitted)

    def scores(self, rows: Ints) -> Floats:
        gains = self._leader_gains if rows is self._leaders else self._search.gains(rows)
        # einsum, unlike BLAS, gives equal items equal scores.
        best: Floats = np.maximum.reduce(np.einsum("ct,tr->cr", self._mixes, gains))
        return best
