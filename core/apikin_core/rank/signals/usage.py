"""A vote among the past uses whose purpose reads most like the query."""

from collections.abc import Sequence

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, among, greatest
from apikin_core.rank.signals import only_admitted
from apikin_core.rank.signals.words import Words
from apikin_core.rank.terms import Term
from apikin_core.store.layout import Usage

_VOTERS = 100
_SHARPNESS = 3  # a use's vote is its score to this power
# Votes for nobody, so that weak matches do not outweigh strong content: a few of the best item's.
_ABSTAINED = 0.05
_CONTENT_VOTES = 2.0


class Votes:
    def __init__(self, usage: Usage, terms: Sequence[Term], best_content: float) -> None:
        """`best_content` is the best score of any item's own words."""
        words = Words(usage.postings, terms)
        voters = words.candidates(_VOTERS, None)
        votes = words.scores(voters) ** _SHARPNESS
        baskets = usage.baskets.take(voters)
        self._rows, places = np.unique(baskets.values, return_inverse=True)
        abstained = _ABSTAINED + _CONTENT_VOTES * best_content**_SHARPNESS
        shares = np.bincount(places, votes.repeat(baskets.sizes())) / (votes.sum() + abstained)
        self._scores = np.sqrt(shares).astype(np.float32)

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        rows = only_admitted(self._rows, admitted)
        return greatest(rows, self.scores(rows), count)

    def scores(self, rows: Ints) -> Floats:
        places, voted = among(rows, self._rows)
        scores: Floats = self._scores.take(places) * voted
        return scores
