"""Field-weighted words."""

from collections.abc import Iterator, Sequence

import numpy as np

from apikin_core.answer import Explanation, OperationMatch
from apikin_core.arrays import NO_ROWS, NO_SCORES, Floats, Ints, Mask, best_first
from apikin_core.rank.request import Request, topic_vector
from apikin_core.rank.signals import FIRST_POOL, Features, Signal
from apikin_core.search.postings import TermSearch
from apikin_core.search.terms import Term
from apikin_core.store.layout import Index, Postings
from apikin_core.topics.membership import shared_patterns

_CLAUSE_LEVELLING = 0.7  # 1 would make every clause's best item score the same
_LEAST_CLAUSE_SHARE = 0.15  # a clause that matches next to nothing is raised no further
_CLAUSE_LEADERS = FIRST_POOL  # the best items, among which each clause's best is looked for
_WORDS_SHOWN = 8
_OPERATIONS_SHOWN = 3


class Words(Signal):
    def __init__(self, postings: Postings, terms: Sequence[Term]) -> None:
        self._terms = terms
        numbers, weights, _ = zip(*terms)  # noqa: B905  (strict costs a third more)
        self._search = TermSearch(postings, numbers, weights)
        self._latest = NO_ROWS, NO_SCORES  # candidates are usually scored next

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        self._latest = self._search.best(count, admitted)
        return self._latest[0]

    def scores(self, rows: Ints) -> Floats:
        return self._latest[1] if rows is self._latest[0] else self._search.scores(rows)

    def features(self, rows: Ints) -> Features:
        """A long text gathers more evidence by chance, so its length is divided out in part."""
        scores, length = self.scores(rows), max(sum([term.weight for term in self._terms]), 0.5)
        return {"words": scores * length**-0.5}

    def best_score(self) -> float:
        return float(self._search.best(1, None)[1][0])

    def explain(self, request: Request, rows: Ints, explanations: Sequence[Explanation]) -> None:
        shown = request.collection.vocabulary.words.take([term.number for term in self._terms])
        for why, gains in zip(explanations, self._search.gains(rows).T, strict=True):
            places = (-gains).argsort(kind="stable")[: min(np.count_nonzero(gains), _WORDS_SHOWN)]
            matched = [self._terms[place].word or shown[place] for place in places.tolist()]
            why.words = list(dict.fromkeys([*why.words, *matched]))
        patterns = shared_patterns(request.collection, topic_vector(request), rows)
        for why, pattern in zip(explanations, patterns, strict=True):
            why.pattern = pattern
        if request.collection.level == "service" and "operation" in request.index.collections:
            matches = _best_operations(request.index, self._terms, rows)
            for why, operations in zip(explanations, matches, strict=False):
                why.operations = why.operations or operations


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
        self._gained = self._leaders, self._search.gains(self._leaders)
        tops = np.maximum(np.maximum.reduce(members @ self._gained[1], axis=1), 1e-6)
        self._members, self._tops = members, tops[:, None]
        shares = np.maximum(tops / tops.max(), _LEAST_CLAUSE_SHARE)
        levels = shares**-_CLAUSE_LEVELLING * (totals.max() / tops.max())
        self._mixes = (members * levels[:, None] + 1) / 2  # half the clause, half the whole

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        if count == _CLAUSE_LEADERS and admitted is None:
            return self._leaders
        return super().candidates(count, admitted)

    def features(self, rows: Ints) -> Features:
        own = np.einsum("ct,tr->cr", self._members, self._gains(rows))
        # Near 1 only for the leaders of a clause, and less if even they match it poorly.
        leads = np.minimum(own / self._tops, 1) ** 3 * np.minimum(self._tops, 2)
        return {**super().features(rows), "best for a clause": leads.max(axis=0)}

    def _gains(self, rows: Ints) -> Floats:
        if rows is not self._gained[0]:
            self._gained = rows, self._search.gains(rows)
        return self._gained[1]

    def scores(self, rows: Ints) -> Floats:
        # einsum, unlike BLAS, gives equal items equal scores.
        best: Floats = np.maximum.reduce(np.einsum("ct,tr->cr", self._mixes, self._gains(rows)))
        return best


def _best_operations(
    index: Index, terms: Sequence[Term], services: Ints
) -> Iterator[list[OperationMatch]]:
    """By the query's words, looked up among the operations' own terms."""
    collection = index.collections["operation"]
    spellings = index.collections["service"].vocabulary.spellings.take([t.number for t in terms])
    found = [
        term._replace(number=number)
        for term, spelling in zip(terms, spellings, strict=True)
        if (number := collection.vocabulary.terms.find(spelling)) is not None
    ]
    if not found:
        return
    words = Words(collection.postings, found)
    operations = index.operations_of.take(services)
    scores = words.scores(operations.values) / sum(term.weight for term in found)
    for place in range(len(services)):
        own = scores[operations.starts[place] : operations.starts[place + 1]]
        rows, best = best_first(operations[place], own, _OPERATIONS_SHOWN)
        cards = collection.cards_at(rows.tolist())
        yield [
            OperationMatch(card.id, card.name, min(score, 1))
            for card, score in zip(cards, best.tolist(), strict=True)
            if score
        ]
