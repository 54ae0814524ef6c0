"""The engine: every question that an index can answer, in process. It is safe across threads."""

import sys
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from apikin_core.arrays import NO_ROWS, NO_SCORES, Floats, Ints
from apikin_core.attributes.lookup import AttributeLookup
from apikin_core.catalog.model import Level
from apikin_core.catalog.reading import Problem
from apikin_core.errors import NotBuiltError, QueryError
from apikin_core.rank import browse
from apikin_core.rank.answer import Answer
from apikin_core.rank.browse_values import list_values
from apikin_core.rank.damask import Damask
from apikin_core.rank.filters import apply_filters
from apikin_core.rank.hybrid import Hybrid
from apikin_core.rank.overlap.draft import check_draft
from apikin_core.rank.overlap.search import Overlap, Search
from apikin_core.rank.overlap.survey import survey
from apikin_core.rank.query import DEFAULT_LIMIT, DEFAULT_STRATEGY, DescriptionFile, Query
from apikin_core.rank.request import Ranking, Request, Strategy, drafts_of, locate, resolve
from apikin_core.rank.stored import stored_answer
from apikin_core.rank.together import Together
from apikin_core.rank.topic_mfi import TopicMfi
from apikin_core.rank.twins import collapsed_into
from apikin_core.store.layout import Index
from apikin_core.store.reader import open_index
from apikin_core.text.encoder import Encoder

STRATEGY_NAMES = (DEFAULT_STRATEGY, "topic-mfi", "damask", "together")
STREAM_PAGE = 200  # results
_SCRATCH_BYTES = 6 << 20
_DEFAULTS = Query()


class Engine:
    def __init__(self, index: Index, size_bytes: int) -> None:
        _keep_scratch_memory()
        self.index = index
        self.generation = index.generation
        used = any(collection.usage for collection in index.collections.values())
        self.strategies = [name for name in STRATEGY_NAMES if used or name != "together"]
        self._encoder = cache(partial(_load_encoder, index))
        self._size_bytes = size_bytes
        self._lookups: dict[Level, AttributeLookup] = {}
        self._rankers: dict[tuple[Level, str], Strategy] = {}
        for level, collection in index.collections.items():
            lookup = self._lookups[level] = AttributeLookup(collection, index.taxonomy)
            self._rankers[level, "hybrid"] = Hybrid(index, collection, lookup, self._encoder)
            self._rankers[level, "together"] = Together(collection)
            self._rankers[level, "topic-mfi"] = TopicMfi(collection)
            self._rankers[level, "damask"] = Damask(collection, lookup)

    @classmethod
    def open(cls, path: Path, *, verify: bool = True) -> "Engine":
        """There is no close: the file is unmapped when the engine is dropped."""
        engine = cls(*open_index(path, verify=verify))
        if engine.index.encoder:
            engine._encoder()  # now, so that no query waits for it
        return engine

    def recommend(self, query: Query) -> Answer:
        if query.ids and (stored := stored_answer(self.index, query)):
            return stored
        request, ranking = self._rank(query, query.limit)
        return self._answer(request, ranking, *_page(ranking, request))

    def first_page(self, level: Level, seed: int) -> tuple[Ints, Floats]:
        """The live ranker's default answer for one seed, which the builder stores."""
        request = Request(_DEFAULTS, self.index.collections[level], DEFAULT_LIMIT, [seed])
        return _page(self._rankers[level, DEFAULT_STRATEGY].rank(request), request)

    def stream(self, query: Query, limit: int | None = None) -> Iterator[Answer]:
        """The whole ranking, or its first `limit` results, in one page or more."""
        if limit is not None and limit < 1:
            raise QueryError(f"limit is {limit}: use 1 or more, or leave it out")
        request, ranking = self._rank(query, limit or sys.maxsize >> 1)
        empty = True
        for rows, scores in _window(ranking, request):
            for start in range(0, len(rows), STREAM_PAGE):
                page, empty = slice(start, start + STREAM_PAGE), False
                yield self._answer(request, ranking, rows[page], scores[page])
        if empty:
            yield self._answer(request, ranking, NO_ROWS, NO_SCORES)

    def overlaps(
        self,
        file: DescriptionFile | None,
        exclude: Sequence[str],
        min_score: float | None,
        limit: int,
    ) -> Iterator[Overlap]:
        """One for each operation of a draft or, without one, up to `limit` groups of each kind."""
        if limit < 0:
            raise QueryError(f"limit is {limit}: use 1 or more, or 0 for all")
        search = Search(self.index, self._rankers, exclude, min_score)
        if file:
            lost: list[Problem] = []
            found = check_draft(search, drafts_of(file, "operation", lost), self._encoder)
            return chain([next(found)._replace(warnings=list(map(str, lost)))], found)
        neighbours = self.index.neighbours.get(search.collection.level)
        if neighbours is None:
            raise NotBuiltError(
                "this index is a table of attributes, with no operations to compare"
            )
        return survey(search, neighbours, limit)

    def get(self, item_id: str) -> dict[str, Any]:
        return browse.item_details(self.index, *locate(self.index, item_id))

    def lattice(self, item_id: str) -> list[dict[str, Any]]:
        return browse.lattice_around(*locate(self.index, item_id))

    def values(
        self, level: Level | None, attribute: str, search: str, size: int
    ) -> tuple[list[dict[str, Any]], int]:
        if (lookup := self._lookups.get(level or "service")) is None:
            raise QueryError("this index has no operations: ask for the values of services")
        return list_values(self.index.taxonomy, lookup.attribute(attribute), search, size)

    def list(
        self, level: Level | None, service: str, after: str, size: int
    ) -> tuple[list[dict[str, Any]], int, bool]:
        return browse.list_items(self.index, level, service, after, size)

    def describe(self, pattern_limit: int) -> dict[str, Any]:
        return {
            "generation": self.generation,
            "format_version": self.index.format_version,
            "create_time": self.index.created,
            "size_bytes": self._size_bytes,
            "settings": self.index.settings,
            "strategies": self.strategies,
            "collections": [
                browse.collection_details(collection, pattern_limit)
                for collection in self.index.collections.values()
            ],
            **self.index.omissions,
        }

    def _rank(self, query: Query, limit: int) -> tuple[Request, Ranking]:
        query.validate()
        strategy = query.strategy or DEFAULT_STRATEGY
        if strategy not in STRATEGY_NAMES:
            known = ", ".join(STRATEGY_NAMES)
            raise QueryError(f"there is no strategy {strategy[:50]!r}: use one of {known}")
        request = resolve(self.index, query, limit)
        if query.filters:
            apply_filters(
                self._lookups[request.collection.level], query.filters, request.restriction()
            )
        return request, self._rankers[request.collection.level, strategy].rank(request)

    def _answer(self, request: Request, ranking: Ranking, rows: Ints, scores: Floats) -> Answer:
        query, collection = request.query, request.collection
        listed = rows.tolist()
        return Answer(
            level=collection.level,
            strategy=query.strategy or DEFAULT_STRATEGY,
            cards=collection.cards.take(listed),
            scores=scores.tolist(),
            unknown_terms=ranking.unknown_terms,
            collapsed=collapsed_into(collection.twins, listed, request.admitted, request.seeds)
            if ranking.collapses
            else {},
            explanations=ranking.explain(rows) if query.explain and len(rows) else (),
        )


def _keep_scratch_memory() -> None:
    """Having freed one block this large, glibc keeps the memory of smaller ones for the process.

    It would otherwise return a long query's arrays to the system, for the next to fault in again.
    """
    np.empty(_SCRATCH_BYTES, np.uint8)


def _load_encoder(index: Index) -> Encoder:
    assert index.encoder, "sentence vectors come with their model"
    return Encoder(index.encoder)


def _window(ranking: Ranking, request: Request) -> Iterator[tuple[Ints, Floats]]:
    """The pieces of a ranking that a query asks for. No tier is computed that is not needed."""
    query = request.query
    start, end = query.offset, request.depth
    for rows, scores in ranking.tiers:
        passing = int((scores >= query.min_score).sum()) if query.min_score else len(rows)
        stop = min(end, passing)
        yield rows[start:stop], scores[start:stop]
        if end <= len(rows) or passing < len(rows):
            return
        start, end = max(start - len(rows), 0), end - len(rows)


def _page(ranking: Ranking, request: Request) -> tuple[Ints, Floats]:
    pieces = list(_window(ranking, request))
    if len(pieces) == 1:
        return pieces[0]
    rows, scores = zip((NO_ROWS, NO_SCORES), *pieces, strict=True)
    return np.concatenate(rows), np.concatenate(scores)
