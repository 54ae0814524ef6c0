"""The commonest call, one seed with the default ranking, starts from a stored neighbour list.

Every page of such a ranking does, so pages fit each other even if an older ranker made the list.
"""

from operator import attrgetter

import numpy as np

from apikin_core.answer import Answer, positions_among
from apikin_core.arrays import Floats, Ints
from apikin_core.browse.definitions import definitions_of
from apikin_core.query import DEFAULT_LIMIT, DEFAULT_QUERY, DEFAULT_STRATEGY, OPTIONS, Query
from apikin_core.rank.request import Request, check_level
from apikin_core.rank.versions import collapsed_into
from apikin_core.search.ids import locate
from apikin_core.store.layout import Index

# Any other option changes the order, so a query that sets one is ranked live.
_PAGE_OPTIONS = (
    "ids",
    "level",
    "strategy",
    "limit",
    "offset",
    "min_score",
    "explain",
    "definitions",
)
_ranking_options = attrgetter(*(name for name in OPTIONS if name not in _PAGE_OPTIONS))
_DEFAULTS = _ranking_options(DEFAULT_QUERY)


def stored_answer(index: Index, query: Query, limit: int) -> Answer | None:
    """The whole answer, if the query asks for no more than the list holds."""
    if not (_is_default_ranking(query) and 0 < limit <= DEFAULT_LIMIT):
        return None
    if query.offset or query.min_score or query.explain:
        return None
    collection, seed = locate(index, query.ids[0])
    check_level(query, collection)
    if (neighbours := index.neighbours.get(collection.level)) is None:
        return None
    rows, scores = neighbours.page(seed, limit)
    collapsed = collapsed_into(collection.versions, rows, None, (seed,))
    answer = Answer(
        collection.level, DEFAULT_STRATEGY, collection.cards_at(rows), scores, (), collapsed
    )
    answer.deprecated = positions_among(rows, collection.deprecated)
    answer.webhooks = positions_among(rows, collection.webhooks)
    if query.definitions:
        answer.definitions = definitions_of(collection, rows)
    return answer


def stored_page(request: Request) -> tuple[Ints, Floats] | None:
    """The top of the request's ranking, if it is stored."""
    neighbours = request.index.neighbours.get(request.collection.level)
    if neighbours is None or not _is_default_ranking(request.query):
        return None
    rows, scores = neighbours.page(request.seeds[0], DEFAULT_LIMIT)
    return np.array(rows, np.intp), np.array(scores, np.float32)


def _is_default_ranking(query: Query) -> bool:
    return (
        len(query.ids) == 1
        and query.strategy in ("", DEFAULT_STRATEGY)
        and _ranking_options(query) == _DEFAULTS
    )
