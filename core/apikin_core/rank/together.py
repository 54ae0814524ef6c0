"""Strategy `together`: what is used with the seeds.

Candidates share a maximal frequent basket with a seed, found by the MFI-tree's own walk. They rank
by the share of the seeds' baskets that hold them.
"""

import numpy as np

from apikin_core.arrays import NO_ROWS, best_first, distinct
from apikin_core.errors import NotBuiltError, QueryError
from apikin_core.rank.answer import Explanation
from apikin_core.rank.mfi import companions
from apikin_core.rank.request import Ranking, Request
from apikin_core.store.layout import Collection

_PRIOR_BASKETS = 4.0  # a rarely used seed's few baskets are blended with popularity
_OVERLAP_POWER = 2  # a basket with more of the seeds says more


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
        # Each seed has an equal say, however often it was used.
        says = np.bincount(
            chosen.searchsorted(uses.values), 1 / (uses.sizes() + _PRIOR_BASKETS)[uses.owners()]
        )
        votes = says * overlaps**_OVERLAP_POWER
        unspoken = (_PRIOR_BASKETS / (uses.sizes() + _PRIOR_BASKETS)).sum()

        found = [NO_ROWS, *(companions(usage.tree, seed) for seed in request.seeds)]
        rows = distinct(np.concatenate(found))
        rows = rows[request.admitted.take(rows)]
        baskets = usage.baskets.take(chosen)
        held = np.bincount(baskets.values, votes.repeat(baskets.sizes()), request.collection.size)
        popularity = usage.baskets_with.sizes().take(rows) / len(usage.baskets)
        scores = (held.take(rows) + unspoken * popularity) / (votes.sum() + unspoken)
        return Ranking(
            tiers=iter([best_first(rows, scores, request.depth)]),
            explain=lambda shown: [Explanation({"usage": 1.0}) for _ in shown],
        )
