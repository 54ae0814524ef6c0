"""Strategy `together`: what is used with the seeds.

A score estimates the chance that a use of the seeds includes the item: its share of the seeds'
baskets, blended with its popularity where those are few.
"""

import numpy as np

from apikin_core.arrays import Ints, best_first
from apikin_core.errors import NotBuiltError, QueryError
from apikin_core.rank.answer import Explanation
from apikin_core.rank.request import Ranking, Request
from apikin_core.store.layout import Collection

_PRIOR_BASKETS = 2.0  # what popularity counts for, beside a seed's own baskets


class Together:
    def __init__(self, collection: Collection) -> None:
        self._usage = collection.usage

    def rank(self, request: Request) -> Ranking:
        usage, query = self._usage, request.query
        if usage is None:
            level = request.collection.level
            raise NotBuiltError(f"this index has no usage of {level}s: build it with --usage FILE")
        if query.text.strip() or query.file or query.profile or query.unlike or query.diversity:
            raise QueryError("together takes seed ids only: use the default strategy")
        uses = usage.baskets_with.take(np.array(request.seeds))
        chosen, overlaps = np.unique(uses.values, return_counts=True)
        votes = overlaps.astype(np.float64) ** 2  # a basket with more of the seeds says more
        baskets = usage.baskets.take(chosen)
        held = np.bincount(baskets.values, votes.repeat(baskets.sizes()), request.collection.size)
        prior = usage.baskets_with.sizes() * (_PRIOR_BASKETS / len(usage.baskets))
        rows = request.results_among(prior.nonzero()[0])
        scores = (held[rows] + prior[rows]) / (votes.sum() + _PRIOR_BASKETS)

        def explain(shown: Ints) -> list[Explanation]:
            shares = (held[shown] / (held[shown] + prior[shown])).tolist()
            return [
                Explanation(
                    {"usage": share, "popularity": 1 - share} if share else {"popularity": 1.0}
                )
                for share in shares
            ]

        return Ranking(iter([best_first(rows, scores, request.depth)]), explain)
