"""Strategy `hybrid`, the default: a weighted sum of signals, for any mix of inputs.

The ranking comes in tiers. The first ten results are the best of a small pool of candidates; later
ones come from ever larger pools, and score no higher than those before. A page therefore does not
depend on which page was asked for, and a first page costs little.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce

import numpy as np

from apikin_core.arrays import NO_ROWS, Floats, Ints, best_first, union
from apikin_core.attributes.lookup import AttributeLookup
from apikin_core.errors import QueryError
from apikin_core.rank import weights
from apikin_core.rank.diversity import CONSIDERED, SPREAD_RESULTS, Spreader
from apikin_core.rank.explain import explain
from apikin_core.rank.likeness import Likeness
from apikin_core.rank.profile import Profile
from apikin_core.rank.request import Ranking, Request
from apikin_core.rank.signals import FIRST_POOL, Evidence, only_admitted
from apikin_core.rank.signals.profile import Wishes
from apikin_core.rank.stored import stored_page
from apikin_core.rank.terms import Terms
from apikin_core.rank.text_evidence import TextEvidence
from apikin_core.rank.twins import first_of_twins
from apikin_core.store.layout import Collection, Index
from apikin_core.text.encoder import Encoder

TIERS = ((10, FIRST_POOL), (100, 768), (1_000, 5_120))  # the rank that each ends at, and its pool
_SCORED_WHOLE = 1_500  # where a filter leaves no more items than this, all are the pool
_ROWS_AT_ONCE = 16_384  # bounds the memory of scoring a whole catalogue
_NO_END = 1 << 62

Pool = tuple[Ints, Floats, bool]  # rows, best first; their scores; whether no other would score


class Hybrid:
    def __init__(
        self,
        index: Index,
        collection: Collection,
        lookup: AttributeLookup,
        encoder: Callable[[], Encoder],
    ) -> None:
        terms = Terms(collection.vocabulary, collection.postings)
        self._index = index
        self._lookup = lookup
        self._text = TextEvidence(collection, terms, encoder)
        self._likeness = Likeness(collection, terms, index.taxonomy, encoder)

    def rank(self, request: Request) -> Ranking:
        query = request.query
        if query.clusters is not None or query.max_distance is not None:
            raise QueryError("clusters and max_distance apply to the strategy damask: name it")
        has_text, has_items = bool(query.text.strip()), bool(request.seeds or request.drafts)
        evidence, unknown = self._text.gather(query.text) if has_text else ([], ())
        if has_items:
            evidence += self._likeness.gather(request.seeds, request.drafts)
        pool: Callable[[int], Pool] | None = None
        if any(query.profile.values()):
            profile = Profile(self._lookup, query.profile, query.weights)
            evidence.append(Evidence("profile", weights.PROFILE, Wishes(profile)))
            if not (has_text or has_items or request.unlike):
                pool = partial(_exact_pool, profile, request)
        unlike = [self._likeness.gather([row]) for row in request.unlike]
        pool = pool or partial(_fused_pool, request, evidence, unlike)
        if query.ids and (page := stored_page(self._index, request)):
            pool = partial(_stored_pool, page, pool)
        return Ranking(
            tiers=_tiers(request, pool),
            explain=partial(explain, self._index, request, evidence),
            unknown_terms=unknown,
            collapses=query.collapse,
        )


def _tiers(request: Request, pool_of: Callable[[int], Pool]) -> Iterator[tuple[Ints, Floats]]:
    query, collection = request.query, request.collection
    twins = collection.twins if query.collapse else None
    spreader = Spreader(collection, query.diversity) if query.diversity else None
    shown: list[int] = []
    ceiling = None
    for end, size in (*TIERS, (_NO_END, collection.size)):
        rows, scores, whole = pool_of(size)
        spreading = spreader is not None and end <= SPREAD_RESULTS
        last = whole and not spreading
        if spreading:
            count = (end - len(shown)) * CONSIDERED
        else:
            count = (request.depth if last else min(end, request.depth)) - len(shown)
        fresh = np.array(first_of_twins(twins, shown, rows, count), np.intp)
        rows, scores = rows.take(fresh), scores.take(fresh)
        if spreader and spreading:
            rows, scores = spreader.spread(rows, scores, end - len(shown))
        if ceiling is not None:
            scores = np.minimum(scores, ceiling)
        yield rows, scores
        if last:
            return
        shown += rows.tolist()
        ceiling = scores.min() if len(scores) else ceiling


def _stored_pool(page: tuple[Ints, Floats], live: Callable[[int], Pool], size: int) -> Pool:
    return (*page, False) if size == FIRST_POOL else live(size)


def _exact_pool(profile: Profile, request: Request, size: int) -> Pool:
    """A profile alone: one way from wishes to item, with the two-way distance breaking ties.

    DAMASK's two-way distance punishes an item for what nobody asked about, and its clusters lose
    good matches.
    """
    if size < request.collection.size:
        size //= 6  # no other signal will reorder them, so few need to be spare
    rows, distances = profile.nearest(request.admitted, size)
    return rows, 1 - distances, len(rows) < size or size >= request.collection.size


def _fused_pool(
    request: Request, evidence: list[Evidence], unlike: list[list[Evidence]], size: int
) -> Pool:
    rows, whole = _candidates(request, evidence, size)
    totals = _totals(evidence, rows)
    if unlike:
        likest = np.max([_totals(each, rows) for each in unlike], axis=0) / weights.LIKENESS_TOTAL
        totals *= 1 - weights.UNLIKE * np.minimum(likest, 1)
    if request.seeds:
        totals *= request.other_than_seeds(rows)  # what scores 0 is dropped
    rows, totals = best_first(rows, totals, int(np.count_nonzero(totals)))
    return rows, np.tanh(totals), whole


def _candidates(request: Request, evidence: list[Evidence], size: int) -> tuple[Ints, bool]:
    admitted = request.admitted
    if request.collection.size <= 2 * size:
        return only_admitted(np.arange(request.collection.size), admitted), True
    if admitted is not None and np.count_nonzero(admitted) <= _SCORED_WHOLE:
        return admitted.nonzero()[0], True
    found = [each.signal.candidates(size, admitted) for each in evidence if not each.reserve]
    if whole := max([0, *map(len, found)]) < size:
        found += [each.signal.candidates(size, admitted) for each in evidence if each.reserve]
        whole = max([0, *map(len, found)]) < size
    # Where one signal's candidates are all there are, it still has their scores.
    return reduce(union, found, NO_ROWS), whole


def _totals(evidence: Sequence[Evidence], rows: Ints) -> Floats:
    if len(rows) > _ROWS_AT_ONCE:
        blocks = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        return np.concatenate([_totals(evidence, block) for block in blocks])
    parts = [weight * signal.scores(rows) for _, weight, signal, _ in evidence]
    return reduce(np.add, parts) if parts else np.zeros(len(rows), np.float32)
