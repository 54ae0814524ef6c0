"""A query with its ids looked up and its file read: what every strategy starts from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.catalog.files import read_description
from apikin_core.catalog.model import Item, Level, Service
from apikin_core.errors import NotBuiltError, QueryError, UnknownItemError
from apikin_core.rank.answer import Explanation
from apikin_core.rank.query import DescriptionFile, Query
from apikin_core.store.layout import Collection, Index
from apikin_core.text.fields import fields_of


@dataclass(slots=True)
class Request:
    query: Query
    collection: Collection
    seeds: list[int]
    drafts: Sequence[tuple[Item, Service]]  # the items of the query's file, each with its service
    admitted: Mask  # which rows may be results: not seeds, excluded or filtered out
    depth: int  # how many results are wanted, from the top

    def draft_texts(self) -> list[str]:
        return [text for draft in self.drafts for text in chain(*fields_of(*draft))]


class Ranking(NamedTuple):
    """A strategy's answer. Each tier is sorted and below the last, and is computed on demand."""

    tiers: Iterator[tuple[Ints, Floats]]
    explain: Callable[[Ints], list[Explanation]]
    unknown_terms: Sequence[str] = ()


class Strategy(Protocol):
    def rank(self, request: Request) -> Ranking: ...


def locate(index: Index, item_id: str) -> tuple[Collection, int]:
    # An operation's id always has a "#", and a service's seldom does.
    collections = index.collections.values()
    for collection in reversed(collections) if "#" in item_id else collections:
        row = collection.ids.find(item_id)
        if row is not None:
            return collection, row
    raise UnknownItemError(
        f"no item has the id {item_id[:200]!r}: search by text, or list the items, to find ids"
    )


def collection_at(index: Index, level: Level | None) -> Collection:
    collection = index.collections.get(level or "service")
    if collection is None:
        raise NotBuiltError("this catalogue has no operations: ask for the level 'service'")
    return collection


def check_level(query: Query, collection: Collection) -> None:
    if query.level and query.level != collection.level:
        raise QueryError(f"the seeds are {collection.level}s, and set the level: leave level out")


def resolve(index: Index, query: Query, limit: int) -> Request:
    located = [locate(index, seed) for seed in dict.fromkeys(query.ids)]
    collection = located[0][0] if located else collection_at(index, query.level)
    if any(other is not collection for other, _ in located):
        raise QueryError("the seeds mix services and operations: give ids of one level")
    check_level(query, collection)
    seeds = [row for _, row in located]
    admitted = np.ones(collection.size, np.bool_)
    admitted[seeds + _rows_of(index, collection, query.exclude)] = False
    drafts = _drafts(query.file, collection.level) if query.file else ()
    return Request(query, collection, seeds, drafts, admitted, query.offset + limit)


def _rows_of(index: Index, collection: Collection, ids: Sequence[str]) -> list[int]:
    """An id that the index lacks is passed over: a list of exclusions may outlive an item."""
    rows: list[int] = []
    for item_id in dict.fromkeys(ids):
        if (row := collection.ids.find(item_id)) is not None:
            rows.append(row)
        elif (service := index.collections["service"].ids.find(item_id)) is not None:
            rows += index.operations_of[service].tolist()
    return rows


def _drafts(file: DescriptionFile, level: Level) -> list[tuple[Item, Service]]:
    services = read_description(file.name, file.content)
    if level == "service":
        return [(service, service) for service in services]
    return [(item, service) for service in services for item in service.operations or [service]]
