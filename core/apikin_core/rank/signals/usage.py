"""A vote among the past uses whose purpose reads most like the query."""

from collections.abc import Sequence

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, greatest
from apikin_core.rank.signals.words import Words
from apikin_core.rank.terms import Term
from apikin_core.store.layout import Usage

_VOTERS = 100
_SHARPNESS = 3  # a use's vote is its score to this power
_ABSTAINED = 0.05  # votes for nobody, so that weak matches do not outweigh strong content


class Votes:
    def __init__(self, usage: Usage, terms: Sequence[Term]) -> None:
        words = Words(usage.postings, terms)
        voters = words.candidates(_VOTERS, np.ones(len(usage.baskets), np.bool_))
        votes = words.scores(voters) ** _SHARPNESS
        baskets = usage.baskets.take(voters)
        self._rows, places = np.unique(baskets.values, return_inverse=True)
        shares = np.bincount(places, votes.repeat(baskets.sizes())) / (votes.sum() + _ABSTAINED)
        self._scores = np.sqrt(shares).astype(np.float32)

    def candidates(self, count: int, admitted: Mask) -> Ints:
        kept = admitted.take(self._rows)
        return greatest(self._rows[kept], self._scores[kept], count)

    def scores(self, rows: Ints) -> Floats:
        places = self._rows.searchsorted(rows)
        voted = self._rows.take(places, mode="clip") == rows
        scores: Floats = self._scores.take(places, mode="clip") * voted
        return scores
