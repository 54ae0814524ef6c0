"""A text's signals, combined by the fitted model into the chance that an item does the job."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import NO_ROWS, Floats, Ints, Mask, union
from apikin_core.rank import text_kernels, text_model
from apikin_core.rank.request import Request
from apikin_core.rank.signals import Signal, action, meaning, service, subject
from apikin_core.rank.signals.meaning import Space
from apikin_core.rank.signals.usage import Votes
from apikin_core.rank.signals.words import Words
from apikin_core.rank.text_kernels import (
    FEATURES,
    MEANING,
    SIGNALS,
    USAGE,
    Catalogue,
    Text,
    chances,
)
from apikin_core.search.intent import Intent
from apikin_core.search.row_sets import EVERY_ROW, listed
from apikin_core.search.terms import Terms
from apikin_core.search.vectors import add_nearest

_NAME_LOG_ODDS = 20  # for an exact name, and twice for an id, so that it always comes first
_ABOUT_EVENTS = re.compile(r"hook|callback|event|notif|when\b")
_SIGNAL_OF = np.repeat(list(SIGNALS), list(map(len, SIGNALS.values())))


class Encoded(NamedTuple):
    space: Space
    vectors: Floats  # what `Encoder.query_vectors` gave
    least_cosine: float  # up to this, a cosine alone is no evidence


class TextMatch(Signal):
    """`TextEvidence` sets whichever of the optional signals apply."""

    exact_name: Signal | None = None
    votes: Votes | None = None
    encoded: Encoded | None = None

    def __init__(self, text: str, intent: Intent, catalogue: Catalogue, terms: Terms) -> None:
        self.intent = intent
        self._catalogue = catalogue
        self._terms = terms
        about_events = bool(len(catalogue.webhooks) and _ABOUT_EVENTS.search(text.lower()))
        actions, has_verb = 0, False
        for classes, said in intent.verbs:
            actions, has_verb = actions | classes, has_verb or bool(said)
        self._cells = np.frombuffer(b"".join([word.cells for word in intent.words]), np.float32)
        self._marks = np.array(intent.marks, np.int64)
        self._facts = actions, has_verb, len(intent.unknown) - len(intent.corrections), about_events

    @cached_property
    def text(self) -> Text:
        return text_kernels.parsed(self._catalogue, self._cells, self._marks, self._facts)

    @property
    def _weights(self) -> Floats:
        return text_model.weights_for(len(self.intent.words), self.encoded is not None)

    def scored_candidates(self, count: int, admitted: Mask | None) -> tuple[Ints, Floats]:
        """`candidates` with their `log_odds`."""
        if self.exact_name or self.votes or self.encoded or not self.intent.words:
            rows = self.candidates(count, admitted)
            return rows, self.log_odds(rows)
        return text_kernels.match_by_words(
            self._catalogue,
            self._cells,
            self._marks,
            self._facts,
            self._weights,
            count,
            EVERY_ROW if admitted is None else admitted,
        )

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        rows, mask = NO_ROWS, EVERY_ROW if admitted is None else admitted
        if self.intent.words:
            catalogue, text = self._catalogue, self.text
            found = text_kernels.candidates(catalogue, text, self._weights, count, mask)
            if self.encoded:
                named = text_kernels.named_rows(catalogue, text.naming, mask)
                for within in (named[:0], named) if len(named) else (named,):
                    items, wanted = self.encoded.space.items, self.encoded.vectors
                    add_nearest(found, items, wanted, count, mask, within)
            rows = listed(found)
        for signal in filter(None, [self.votes, self.exact_name]):
            rows = union(rows, signal.candidates(count, admitted))
        return rows

    def features(self, rows: Ints) -> Floats:
        """FEATURES × rows."""
        if not self.intent.words:
            return np.zeros((len(FEATURES), len(rows)), np.float32)
        rows = rows.astype(np.int64)
        table = text_kernels.features(self._catalogue, self.text, rows)
        if self.votes:
            table[USAGE:MEANING] = self.votes.features(rows)
        if self.encoded:
            meaning.fill(table, MEANING, rows, self.encoded.space, self.encoded.vectors)
        return table

    def log_odds(self, rows: Ints) -> Floats:
        """That the item does the job. They are minus infinity if nothing of it matches."""
        least_cosine = self.encoded.least_cosine if self.encoded else 0.0
        log_odds = text_kernels.log_odds(self.features(rows), self._weights, least_cosine)
        if self.exact_name:
            named = self.exact_name.scores(rows)
            # Namesakes keep their order, within a range that no other item reaches.
            order = np.tanh(log_odds / _NAME_LOG_ODDS)
            log_odds = np.where(named, _NAME_LOG_ODDS * named + order, log_odds)
        return log_odds

    def scores(self, rows: Ints) -> Floats:
        """Beside seeds or wishes. The root keeps a vague text from counting for nothing."""
        scores: Floats = np.sqrt(chances(self.log_odds(rows))).astype(np.float32)
        if self.exact_name:
            scores += _NAME_LOG_ODDS * self.exact_name.scores(rows)
        return scores

    def shares(self, rows: Ints) -> dict[str, Floats]:
        """What each signal adds to the log-odds, where it speaks for the item."""
        gains = self.features(rows) * self._weights[:, None]
        shares = {name: gains[name == _SIGNAL_OF].sum(axis=0).clip(0) for name in SIGNALS}
        del shares["context"]
        if self.exact_name:
            shares["name"] = _NAME_LOG_ODDS * self.exact_name.scores(rows)
        totals = np.maximum(np.sum(list(shares.values()), axis=0), 1e-9)
        return {name: share / totals for name, share in shares.items()}

    def words(self) -> Words | None:
        """The text's terms, with the words that they were typed as."""
        query = self.text.terms.query
        weight_of = dict(zip(query.terms.tolist(), query.weights().tolist(), strict=True))
        typed = self._terms.of_tokens(t for w in self.intent.words for t in w.weighted_tokens())
        terms = [t._replace(weight=weight_of[t.number]) for t in typed if t.number in weight_of]
        return Words.of(self._terms, terms) if terms else None

    def explain(self, request: Request, rows: Ints, explanations: Sequence[Explanation]) -> None:
        if not self.intent.words:
            return
        intent, subjects, text = self.intent, self._catalogue.subjects, self.text
        service.explain(intent, text.naming, subjects.service_of.take(rows), explanations)
        action.explain(intent, subjects.actions.take(rows), explanations)
        subject.explain(intent, subjects, text.senses, rows.astype(np.int64), explanations)
        if words := self.words():
            words.explain(request, rows, explanations)
