"""Field-weighted words."""

from collections.abc import Sequence

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.rank.search import TermSearch
from apikin_core.rank.terms import Term
from apikin_core.store.layout import Postings

_CLAUSE_LEVELLING = 0.7  # 1 would make every clause's best item score the same
_CLAUSE_LEADERS = 64  # the best items, among which each clause's best is looked for
_WORDS_SHOWN = 8


class Words:
    def __init__(self, postings: Postings, terms: Sequence[Term]) -> None:
        self.terms = terms
        self._size = postings.residuals.shape[1]
        numbers, weights, _ = zip(*terms, strict=True)
        self._search = TermSearch(postings, numbers, np.array(weights, np.float32))

    def candidates(self, count: int, admitted: Mask) -> Ints:
        return self._search.best(count, admitted)

    def scores(self, rows: Ints) -> Floats:
        return self._search.scores(rows)

    def best_score(self) -> float:
        return float(self._search.scores(self._leaders(1)).max())

    def _leaders(self, count: int) -> Ints:
        """The best of all items, so that a filter changes no score."""
        return self._search.best(count, np.ones(self._size, np.bool_))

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
        gains = self._search.gains(self._leaders(_CLAUSE_LEADERS))
        tops = np.maximum((members @ gains).max(axis=1, keepdims=True), 1e-6)
        levelled = tops**-_CLAUSE_LEVELLING * (
            gains.sum(axis=0).max() / tops.max() ** (1 - _CLAUSE_LEVELLING)
        )
        self._mixes = (members * levelled + 1) / 2  # half the clause, half the whole

    def scores(self, rows: Ints) -> Floats:
        gains = self._search.gains(rows)
        # einsum, unlike BLAS, gives equal items equal scores.
        best: Floats = np.einsum("ct,tr->cr", self._mixes, gains).max(axis=0)
        return best
