"""The commonest call, one seed with the default ranking, starts from a stored neighbour list.

Every page of such a ranking does, so pages fit each other even if an older ranker made the list.
"""

from dataclasses import fields
from operator import attrgetter

import numpy as np

from apikin_core.arrays import Floats, Ints
from apikin_core.rank.answer import Answer
from apikin_core.rank.query import DEFAULT_LIMIT, DEFAULT_STRATEGY, Query
from apikin_core.rank.request import Request, check_level, locate
from apikin_core.rank.twins import collapsed_into
from apikin_core.store.layout import Index

_FREE = ("ids", "level", "strategy", "limit", "offset", "min_score", "explain")
_ranking_options = attrgetter(*(field.name for field in fields(Query) if field.name not in _FREE))
_DEFAULTS = _ranking_options(Query())


def stored_answer(index: Index, query: Query) -> Answer | None:
    """The whole answer, if the query asks for no more than the list holds."""
    if not (_is_default_ranking(query) and 0 < query.limit <= DEFAULT_LIMIT):
        return None
    if query.offset or query.min_score or query.explain:
        return None
    collection, seed = locate(index, query.ids[0])
    check_level(query, collection)
    if (neighbours := index.neighbours.get(collection.level)) is None:
        return None
    rows, scores = neighbours.page(seed, query.limit)
    collapsed = collapsed_into(collection.twins, rows, None, (seed,))
    return Answer(
        collection.level, DEFAULT_STRATEGY, collection.cards.take(rows), scores, (), collapsed
    )


def stored_page(index: Index, request: Request) -> tuple[Ints, Floats] | None:
    """The top of the request's ranking, if it is stored."""
    neighbours = index.neighbours.get(request.collection.level)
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
