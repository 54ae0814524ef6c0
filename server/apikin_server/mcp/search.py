"""Finds what can be called: operations, and records that are tools themselves."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from heapq import merge
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import apikin
from apikin.query import Level
from apikin.v1 import recommender_pb2 as pb

# Calls the method of `apikin.Client` that has this name, with these keywords.
Ask: TypeAlias = Callable[..., Awaitable[Any]]

_STRATEGY = "toolset"
_SPARE_RECORDS = 20  # asked for beyond the limit, since some records turn out to have operations
_ALL_VALUES = 1_000


class Found(NamedTuple):
    results: list[pb.Result]
    corrections: dict[str, str]


class _Plan(NamedTuple):
    """How to search one build."""

    generation: str
    strategy: str
    level: Level
    records: dict[str, apikin.NoneOf] | None = None  # a filter, if records lie beside operations


class Search:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._plan: _Plan | None = None

    async def find(self, text: str, limit: int) -> Found:
        if plan := self._plan:
            # Each of these may mean that the index has been rebuilt.
            with suppress(apikin.FailedPrecondition, apikin.InvalidArgument, apikin.NotFound):
                generation, found = await self._follow(plan, text, limit)
                if generation == plan.generation:
                    return found
        plan = self._plan = await self._new_plan()
        return (await self._follow(plan, text, limit))[1]

    async def _follow(self, plan: _Plan, text: str, limit: int) -> tuple[str, Found]:
        query = {"text": text, "strategy": plan.strategy}
        reply = await self._ask("recommend", **query, level=plan.level, limit=limit)
        results = list(reply.results)
        corrections = {each.word: each.read_as for each in reply.corrections}
        if plan.records is not None:
            more = await self._ask(
                "recommend",
                **query,
                level="service",
                filter=plan.records,
                limit=limit + _SPARE_RECORDS,
            )
            results = await self._with_records(results, list(more.results), limit)
            # A word that either level knows is no slip.
            unknown = set(reply.unknown_terms).intersection(more.unknown_terms)
            both = (*more.corrections, *reply.corrections)
            corrections = {each.word: each.read_as for each in both if each.word in unknown}
        return reply.generation, Found(results, corrections)

    async def _with_records(
        self, operations: list[pb.Result], services: list[pb.Result], limit: int
    ) -> list[pb.Result]:
        """The best of both, each in its own order."""
        kept: list[pb.Result] = []
        for _, result in merge(_ranked(operations), _ranked(services), key=itemgetter(0)):
            if result.service or not (await self._ask("get", id=result.id)).operation_count:
                kept.append(result)
            if len(kept) == limit:
                break
        return kept

    async def _new_plan(self) -> _Plan:
        index: pb.Index = await self._ask("info", pattern_limit=0)
        strategy = _STRATEGY if _STRATEGY in index.strategies else ""
        services, *operations = index.collections
        if not operations:
            return _Plan(index.generation, strategy, "service")
        # A service in a format such as OpenAPI is never a tool. Most catalogues have no others.
        formats = (await self._formats("operation", operations[0])).keys() - {"record"}
        counts = await self._formats("service", services)
        described = sorted(formats & counts.keys())
        if sum(counts[name] for name in described) == services.item_count:
            return _Plan(index.generation, strategy, "operation")
        records = {"format": apikin.NoneOf(*described)} if described else {}
        return _Plan(index.generation, strategy, "operation", records)

    async def _formats(self, level: Level, collection: pb.Collection) -> dict[str, int]:
        """How many items have each format."""
        kinds = {attribute.name: attribute.kind for attribute in collection.attributes}
        if kinds.get("format") != pb.Attribute.KIND_CATEGORICAL:
            return {}
        page = await self._ask("values", attribute="format", level=level, page_size=_ALL_VALUES)
        return {each.value: each.item_count for each in page.values}


def _ranked(results: list[pb.Result]) -> list[tuple[float, pb.Result]]:
    """With keys to merge by. The tools for a task's steps stay together, where their best ranks."""
    return [(-(results[0] if result.step else result).score, result) for result in results]
