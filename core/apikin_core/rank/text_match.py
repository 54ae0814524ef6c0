"""A text's signals, combined by the fitted model into the chance that an item does the job."""

from collections.abc import Mapping, Sequence
from functools import cached_property, reduce

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import NO_ROWS, Floats, Ints, Mask, union
from apikin_core.rank import text_model
from apikin_core.rank.request import Request
from apikin_core.rank.signals import Features, Signal
from apikin_core.search.intent import Intent

_NAME_LOG_ODDS = 20  # for an exact name, and twice for an id, so that it always comes first
_WEBHOOK_LOG_ODDS = 5  # what nobody can call does no job, unless events are asked for
_NAMED_WHOLE = 3  # named services with up to this many items for each candidate are scored whole
_MATCHES = ("words", "clause explained", "usage")  # features that are evidence
CHANCE_COSINE = 0.45  # what a text of no real word may reach by chance


def chances(log_odds: Floats) -> Floats:
    found: Floats = 1 / (1 + np.exp(-log_odds))
    return found


class TextMatch(Signal):
    def __init__(
        self,
        intent: Intent,
        signals: Mapping[str, Signal],
        *,
        context: Mapping[str, float],
        named_rows: Mask | None,
        current_rows: Mask,
        unasked_webhooks: Mask | None,
        exact_name: Signal | None,
        least_cosine: float,
    ) -> None:
        """`context` has the features of the text alone, which change scores but not their order."""
        self.intent = intent
        self.context = context
        self.length = text_model.length_share(len(intent.words))
        self.with_meaning = "meaning" in signals
        self._signals = signals
        self._named_rows = named_rows
        self._current_rows = current_rows
        self._unasked_webhooks = unasked_webhooks
        self._exact_name = exact_name
        self._least_cosine = least_cosine

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        signals = [*self._signals.values(), *filter(None, [self._exact_name])]
        found = [signal.candidates(count, admitted) for signal in signals]
        if (named := self._named_rows) is not None:
            # Old versions would crowd out the rest, but a filter may ask for just those.
            named = named & (self._current_rows if admitted is None else admitted)
            if np.count_nonzero(named) <= _NAMED_WHOLE * count:
                found.append(named.nonzero()[0])
            else:
                found += [signal.candidates(count, named) for signal in signals]
        return reduce(union, found, NO_ROWS)

    def features_by_signal(self, rows: Ints) -> dict[str, Features]:
        return {name: signal.features(rows) for name, signal in self._signals.items()}

    def log_odds(self, rows: Ints) -> Floats:
        """That the item does the job. They are minus infinity if nothing of it matches."""
        parts = self.features_by_signal(rows).values()
        features = {name: values for part in parts for name, values in part.items()}
        log_odds = self._weighted(features, len(rows))
        log_odds += sum(self._weights.get(name, 0) * value for name, value in self.context.items())
        if self._unasked_webhooks is not None:
            log_odds -= _WEBHOOK_LOG_ODDS * self._unasked_webhooks.take(rows)
        matches = np.any([features[name] > 0 for name in _MATCHES if name in features], axis=0)
        if self.with_meaning:
            matches |= features["cosine"] > self._least_cosine
        log_odds = np.where(matches, log_odds, -np.inf)
        if self._exact_name:
            named = self._exact_name.scores(rows)
            # Namesakes keep their order, within a range that no other item reaches.
            order = np.tanh(log_odds / _NAME_LOG_ODDS)
            log_odds = np.where(named, _NAME_LOG_ODDS * named + order, log_odds)
        return log_odds

    def scores(self, rows: Ints) -> Floats:
        """Beside seeds or wishes. The root keeps a vague text from counting for nothing."""
        scores: Floats = np.sqrt(chances(self.log_odds(rows))).astype(np.float32)
        if self._exact_name:
            scores += _NAME_LOG_ODDS * self._exact_name.scores(rows)
        return scores

    def shares(self, rows: Ints) -> dict[str, Floats]:
        """What each signal adds to the log-odds, where it speaks for the item."""
        parts = self.features_by_signal(rows)
        shares = {name: self._weighted(each, len(rows)).clip(0) for name, each in parts.items()}
        if self._exact_name:
            shares["name"] = _NAME_LOG_ODDS * self._exact_name.scores(rows)
        totals = np.maximum(np.sum(list(shares.values()), axis=0), 1e-9)
        return {name: share / totals for name, share in shares.items()}

    def explain(self, request: Request, rows: Ints, explanations: Sequence[Explanation]) -> None:
        for signal in self._signals.values():
            signal.explain(request, rows, explanations)

    @cached_property
    def _weights(self) -> Mapping[str, float]:
        return text_model.weights_for(self.length, self.with_meaning)

    def _weighted(self, features: Features, count: int) -> Floats:
        if not features:
            return np.zeros(count)
        weights = np.array([self._weights.get(name, 0) for name in features])
        # einsum, unlike BLAS, gives equal items equal sums.
        sums: Floats = np.einsum("f,fr->r", weights, np.array(list(features.values()), np.float64))
        return sums
