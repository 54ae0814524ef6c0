"""What it is done to: how much of the request an item's title explains, and the reverse.

The reverse is what tells "create an issue" from "create an issue comment".
"""

from collections.abc import Sequence

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import Ints, among
from apikin_core.rank.request import Request
from apikin_core.rank.signals import Features, Signal
from apikin_core.rank.signals.action import Action
from apikin_core.rank.signals.service import NamedService
from apikin_core.search.senses import Senses
from apikin_core.search.subjects import SHARE_UNIT, ZONES
from apikin_core.store.layout import Subjects

_BY_SYNONYM = 0.625  # what a word counts for if the item has only its synonym
_BY_VERB_CLASS = 0.75  # and a verb, if the item has only another of its class


class Subject(Signal):
    def __init__(
        self, subjects: Subjects, senses: Senses, service: NamedService, action: Action
    ) -> None:
        self._subjects = subjects
        self._senses = senses
        self._service = service
        self._action = action
        self._strengths = np.maximum(senses.direct, _BY_SYNONYM * senses.synonym)
        weights = np.array([word.weight for word in senses.words], np.float32)
        self._weights = weights
        self._verbs = np.array([word.is_verb for word in senses.words])
        self._objects = np.array([word.is_object for word in senses.words])
        clauses = np.array([word.clause for word in senses.words])
        self._by_clause = (clauses == np.unique(clauses)[:, None]) * weights
        # Once a word has named a provider, others that mention it do not explain it.
        self._as_subject = 1 - service.provider_nameness[:, None]

    def features(self, rows: Ints) -> Features:
        shares = self._shares(rows)
        in_zone = (shares > 0).astype(np.float32)
        has = in_zone.max(axis=2)
        exact = np.minimum(self._senses.direct @ has, 1)
        matched = np.maximum(exact, _BY_SYNONYM * np.minimum(self._senses.synonym @ has, 1))
        by_class = _BY_VERB_CLASS * np.outer(self._verbs, self._action.agrees(rows))
        covered = np.maximum(matched * self._as_subject, by_class)
        named = self._service.covered(rows)
        covered = np.maximum(covered, named)

        # einsum, unlike BLAS, gives equal items equal sums.
        by_clause = np.einsum("cw,wr->cr", self._by_clause, covered)
        totals = np.maximum(self._by_clause.sum(axis=1, keepdims=True), 1e-6)
        explained = by_clause.sum(axis=0) / totals.sum()
        strengths = self._strengths.max(axis=0) / SHARE_UNIT
        title, name, path, _, _ = np.einsum("t,trz->zr", strengths, shares).clip(0, 1)
        heads = self._strengths[self._objects] @ in_zone[:, :, ZONES.index("head")]
        verbs = self._senses.direct[self._verbs] @ in_zone[:, :, ZONES.index("verbs")]
        return {
            "request explained": explained**3,
            "clause explained": (by_clause / totals**0.5).max(axis=0),
            "word unexplained": (self._weights[:, None] * (1 - covered)).max(axis=0),
            "in service name": np.einsum("w,wr->r", self._weights, named) / totals.sum(),
            "title asked for": title,
            "path asked for": path,
            "both ways": explained * np.maximum(title, np.maximum(name, path)),
            "same object": heads.max(axis=0, initial=0).clip(0, 1),
            "same verb": verbs.max(axis=0, initial=0).clip(0, 1),
        }

    def explain(self, request: Request, rows: Ints, explanations: Sequence[Explanation]) -> None:
        matched = self._strengths @ self._shares(rows).any(axis=2)
        for why, column in zip(explanations, matched.T.tolist(), strict=True):
            said = {*why.service.split(), *why.action.split()}
            words = (word.text for word, has in zip(self._senses.words, column, strict=True) if has)
            why.subject = " ".join(word for word in dict.fromkeys(words) if word not in said)

    def _shares(self, rows: Ints) -> Ints:
        """Terms × rows × zones: each term's share of each zone."""
        cells = self._subjects.of_items.positions(rows)
        columns, wanted = among(
            self._subjects.of_items.values.take(cells.values), self._senses.terms
        )
        found = wanted.nonzero()[0]
        shares = np.zeros((len(self._senses.terms), len(rows), len(ZONES)), np.uint8)
        shares[columns.take(found), cells.owners().take(found)] = self._subjects.shares.take(
            cells.values.take(found), axis=0
        )
        return shares
