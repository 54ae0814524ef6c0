"""A query with its ids looked up and its file read: what every strategy starts from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.catalog.files import Problem, read_description
from apikin_core.catalog.model import Item, Level, Service
from apikin_core.errors import NotBuiltError, QueryError, UnknownItemError
from apikin_core.rank.answer import Explanation
from apikin_core.rank.query import DescriptionFile, Query
from apikin_core.rank.signals import only_admitted
from apikin_core.store.layout import Collection, Index
from apikin_core.text.fields import fields_of

Drafts = Sequence[tuple[Item, Service]]  # the items of a query's file, each with its service


@dataclass(slots=True)
class Request:
    query: Query
    collection: Collection
    depth: int  # how many results are wanted, from the top
    seeds: Sequence[int] = ()
    drafts: Drafts = ()
    unlike: Sequence[int] = ()
    admitted: Mask | None = None  # the rows that are neither excluded nor filtered out, if any are

    def restriction(self) -> Mask:
        """`admitted`, to be narrowed in place."""
        if self.admitted is None:
            self.admitted = np.ones(self.collection.size, np.bool_)
        return self.admitted

    def results_among(self, rows: Ints) -> Ints:
        """Those that may be results: admitted, and not seeds."""
        rows = only_admitted(rows, self.admitted)
        return rows.compress(self.other_than_seeds(rows)) if self.seeds else rows

    def other_than_seeds(self, rows: Ints) -> Mask:
        others: Mask = rows != self.seeds[0]
        for seed in self.seeds[1:]:
            others &= rows != seed
        return others


class Ranking(NamedTuple):
    """A strategy's answer. Each tier is sorted and below the last, and is computed on demand.

    The tiers need not go further than the request's `depth`.
    """

    tiers: Iterator[tuple[Ints, Floats]]
    explain: Callable[[Ints], list[Explanation]]
    unknown_terms: Sequence[str] = ()
    collapses: bool = False  # whether each result stands for its twins


class Strategy(Protocol):
    def rank(self, request: Request) -> Ranking: ...


def locate(index: Index, item_id: str) -> tuple[Collection, int]:
    # An operation's id always has a "#", and a service's seldom does.
    collections = index.collections.values()
    for collection in reversed(collections) if "#" in item_id else collections:
        row = collection.ids.find(item_id)
        if row is not None:
            return collection, row
    raise UnknownItemError(f"no item has the id {item_id[:200]!r}: search by text to find ids")


def collection_at(index: Index, level: Level | None) -> Collection:
    collection = index.collections.get(level or "service")
    if collection is None:
        raise NotBuiltError("this catalogue has no operations: ask for the level 'service'")
    return collection


def check_level(query: Query, collection: Collection) -> None:
    if query.level and query.level != collection.level:
        raise QueryError(f"the seeds are {collection.level}s, and set the level: leave level out")


def resolve(index: Index, query: Query, limit: int) -> Request:
    if query.ids:
        collection = locate(index, query.ids[0])[0]
        check_level(query, collection)
    else:
        collection = collection_at(index, query.level)
    request = Request(query, collection, query.offset + limit)
    if query.ids:
        request.seeds = _rows_at(index, collection, query.ids)
    if query.exclude:
        request.restriction()[_rows_of(index, collection, query.exclude)] = False
    if query.unlike:
        request.unlike = _rows_at(index, collection, query.unlike)
    if query.file:
        request.drafts = drafts_of(query.file, collection.level)
    return request


def draft_texts(drafts: Drafts) -> list[str]:
    return [text for draft in drafts for text in chain(*fields_of(*draft))]


def _rows_at(index: Index, collection: Collection, ids: Sequence[str]) -> list[int]:
    rows = []
    for item_id in dict.fromkeys(ids):
        found, row = locate(index, item_id)
        if found is not collection:
            raise QueryError(
                f"{item_id[:200]!r} is not among the {collection.level}s: give ids of one level"
            )
        rows.append(row)
    return rows


def _rows_of(index: Index, collection: Collection, ids: Sequence[str]) -> list[int]:
    """An id that the index lacks is passed over: a list of exclusions may outlive an item."""
    rows: list[int] = []
    for item_id in dict.fromkeys(ids):
        if (row := collection.ids.find(item_id)) is not None:
            rows.append(row)
        elif (service := index.collections["service"].ids.find(item_id)) is not None:
            rows += index.operations_of[service].tolist()
    return rows


def drafts_of(file: DescriptionFile, level: Level, warnings: list[Problem] | None = None) -> Drafts:
    services = read_description(file.name, file.content, warnings)
    if level == "service":
        return [(service, service) for service in services]
    return [(item, service) for service in services for item in service.operations or [service]]
