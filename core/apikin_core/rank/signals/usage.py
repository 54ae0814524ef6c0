"""A vote among the past uses whose purpose reads most like the query."""

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, among, greatest
from apikin_core.rank.signals import Signal
from apikin_core.search.admitted import only_admitted
from apikin_core.search.postings import TermSearch
from apikin_core.store.layout import Usage

FEATURES = ("usage", "used at all")

_NEAREST_USES = 100
_VOTE_POWER = 3  # a use's vote is its score to this power
# Added to the total of the votes, so that weakly matching uses cannot outweigh a strong match of
# an item's own words: a constant, and this many votes at that match's score.
_PRIOR_VOTES = 0.05
_CONTENT_VOTES = 2.0


class Votes(Signal):
    def __init__(self, usage: Usage, search: TermSearch, best_content: float) -> None:
        """`best_content` is the best score of any item's own words."""
        uses, scores = search.best(_NEAREST_USES, None)
        votes = scores**_VOTE_POWER
        baskets = usage.baskets.take(uses)
        self._rows, places = np.unique(baskets.values, return_inverse=True)
        prior = _PRIOR_VOTES + _CONTENT_VOTES * best_content**_VOTE_POWER
        shares = np.bincount(places, votes.repeat(baskets.sizes())) / (votes.sum() + prior)
        self._scores = np.sqrt(shares).astype(np.float32)

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        rows = only_admitted(self._rows, admitted)
        return greatest(rows, self.scores(rows), count)

    def scores(self, rows: Ints) -> Floats:
        places, voted = among(rows, self._rows)
        scores: Floats = self._scores.take(places) * voted
        return scores

    def features(self, rows: Ints) -> tuple[Floats, Floats]:
        scores = self.scores(rows)
        return scores, np.sqrt(scores)
