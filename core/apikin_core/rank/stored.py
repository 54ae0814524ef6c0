"""The commonest call, one seed with default options, answered from the stored neighbour lists."""

from dataclasses import fields
from operator import attrgetter

from apikin_core.rank.answer import Answer
from apikin_core.rank.query import DEFAULT_LIMIT, DEFAULT_STRATEGY, Query
from apikin_core.rank.request import check_level, locate
from apikin_core.rank.twins import collapsed_into
from apikin_core.store.layout import RANKING_VERSION, Index

_FREE = ("ids", "limit", "level", "strategy")
_other_options = attrgetter(*(field.name for field in fields(Query) if field.name not in _FREE))
_DEFAULTS = _other_options(Query())


def is_stored(query: Query) -> bool:
    return (
        len(query.ids) == 1
        and 0 < query.limit <= DEFAULT_LIMIT
        and query.strategy in ("", DEFAULT_STRATEGY)
        and _other_options(query) == _DEFAULTS
    )


def stored_answer(index: Index, query: Query) -> Answer | None:
    collection, seed = locate(index, query.ids[0])
    check_level(query, collection)
    neighbours = index.neighbours.get(collection.level)
    if neighbours is None or neighbours.ranking_version != RANKING_VERSION:
        return None
    rows, scores = neighbours.page(seed, query.limit)
    collapsed = collapsed_into(collection.twins, rows, None, (seed,))
    return Answer(
        collection.level, DEFAULT_STRATEGY, collection.cards.take(rows), scores, (), collapsed
    )
