"""The asyncio client."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Iterable, Iterator, Sequence
from contextlib import aclosing
from functools import cached_property
from itertools import cycle
from time import monotonic
from typing import TYPE_CHECKING, Self, TypeVar, Unpack

import grpc

from apikin import requests
from apikin.connection import Connection
from apikin.exchange import AnyQuery, Exchange, Outcome, Outcomes
from apikin.query import File, Level, Options, Values
from apikin.retries import PAUSE_SECONDS
from apikin.v1 import recommender_pb2 as pb
from apikin.v1.recommender_pb2_grpc import RecommenderStub

if TYPE_CHECKING:
    from apikin.v1.recommender_pb2_grpc import RecommenderAsyncStub

_Request = TypeVar("_Request")
_Reply = TypeVar("_Reply")


class AsyncClient(Connection):
    """`Client` for asyncio. It belongs to the event loop that makes its first call."""

    @cached_property
    def _channels(self) -> Sequence[grpc.aio.Channel]:
        return self._open_channels(grpc.aio.insecure_channel, grpc.aio.secure_channel)

    @cached_property
    def _stubs(self) -> Iterator["RecommenderAsyncStub"]:
        return cycle([RecommenderStub(channel) for channel in self._channels])

    @property
    def _stub(self) -> "RecommenderAsyncStub":
        """That of the connection whose turn it is."""
        return next(self._stubs)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Drops the connections, and cancels any calls still running."""
        for channel in vars(self).get("_channels", ()):  # none before the first call
            await channel.close(None)

    async def recommend(
        self, ids: Values | None = None, *, timeout: float | None = None, **options: Unpack[Options]
    ) -> pb.RecommendResponse:
        """The items most akin to `ids`, a `text`, a `file` or a `profile`, best first.

        `apikin.Query` describes every keyword.
        """
        return await self._call(self._stub.Recommend, requests.recommend(ids, options), timeout)

    async def recommend_batch(
        self, queries: Iterable[AnyQuery], *, timeout: float | None = None
    ) -> Outcomes:
        """Answers up to 1,000 queries in one call: for each its reply or its `Error`, in order."""
        exchange = Exchange(queries)
        reply = await self._call(self._stub.BatchRecommend, exchange.batch(queries), timeout)
        return [exchange.receive(outcome) for outcome in reply.outcomes]

    async def recommend_many(
        self, queries: Iterable[AnyQuery] | AsyncIterable[AnyQuery], *, timeout: float | None = None
    ) -> AsyncGenerator[Outcome, None]:
        """Streams any number of queries, and yields each one's reply or `Error`, in order."""
        exchange = Exchange(queries)
        call = self._stub.RecommendMany(
            exchange.send_async(queries)
            if isinstance(queries, AsyncIterable)
            else exchange.send(queries),
            timeout=self._stream_seconds(timeout),
            metadata=self._metadata,
        )
        try:
            async for outcome in call:
                yield exchange.receive(outcome)
        except grpc.RpcError as failure:
            raise self._error(failure) from failure
        finally:
            call.cancel()
        exchange.finish()

    async def stream(
        self, ids: Values | None = None, *, timeout: float | None = None, **options: Unpack[Options]
    ) -> AsyncGenerator[pb.Result, None]:
        """Yields a query's whole ranking, or its first `limit` results, one by one."""
        request = requests.recommend(ids, options)
        async with aclosing(self._replies(self._stub.StreamRanking, request, timeout)) as pages:
            async for page in pages:
                for result in page.results:
                    yield result

    def overlaps(
        self,
        file: File | None = None,
        *,
        exclude: Values = (),
        min_score: float | None = None,
        limit: int = 0,
        timeout: float | None = None,
    ) -> AsyncGenerator[pb.Overlap, None]:
        """Yields each operation of a draft, with the existing ones that do its job.

        Without `file`, yields the catalogue's groups of near-duplicates, up to `limit` of a kind.
        """
        request = requests.find_overlaps(file, exclude, min_score, limit)
        return self._replies(self._stub.FindOverlaps, request, timeout)

    async def get(self, id: str, *, timeout: float | None = None) -> pb.Item:
        """One service or operation."""
        return await self._call(self._stub.GetItem, requests.get_item(id), timeout)

    async def list(
        self,
        level: Level | None = None,
        *,
        service: str | None = None,
        page_size: int | None = None,
        timeout: float | None = None,
    ) -> AsyncGenerator[pb.Item, None]:
        """Yields every item of a level, or one service's operations, fetching page after page."""
        request = requests.list_items(level, service, page_size)
        while True:
            page = await self._call(self._stub.ListItems, request, timeout)
            for item in page.items:
                yield item
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def values(
        self,
        attribute: str,
        *,
        level: Level | None = None,
        search: str | None = None,
        page_size: int | None = None,
        timeout: float | None = None,
    ) -> pb.ListValuesResponse:
        """What a profile or a filter can name for an attribute, the commonest first."""
        request = requests.list_values(attribute, level, search, page_size)
        return await self._call(self._stub.ListValues, request, timeout)

    async def lattice(self, id: str, *, timeout: float | None = None) -> pb.Lattice:
        """The frequent sets of topics that an item has, from the top of the lattice down."""
        return await self._call(self._stub.GetLattice, requests.get_lattice(id), timeout)

    async def info(
        self, *, pattern_limit: int | None = None, timeout: float | None = None
    ) -> pb.Index:
        """The index being served: its topics, patterns and attributes, and what it left out."""
        return await self._call(self._stub.GetIndex, requests.get_index(pattern_limit), timeout)

    async def metrics(self, *, timeout: float | None = None) -> pb.Metrics:
        """The latencies and errors that the daemon has measured."""
        return await self._call(self._stub.GetMetrics, pb.GetMetricsRequest(), timeout)

    async def _replies(
        self,
        method: "grpc.aio.UnaryStreamMultiCallable[_Request, _Reply]",
        request: _Request,
        timeout: float | None,
    ) -> AsyncGenerator[_Reply, None]:
        call = method(request, timeout=self._stream_seconds(timeout), metadata=self._metadata)
        try:
            async for reply in call:
                yield reply
        except grpc.RpcError as failure:
            raise self._error(failure) from failure
        finally:
            call.cancel()

    async def _call(
        self,
        method: "grpc.aio.UnaryUnaryMultiCallable[_Request, _Reply]",
        request: _Request,
        timeout: float | None,
    ) -> _Reply:
        seconds = self._call_seconds(timeout)
        deadline = monotonic() + seconds
        while True:
            try:
                reply = await method(request, timeout=seconds, metadata=self._metadata)
            except grpc.RpcError as failure:
                if not self._patience.allows_retry(failure, deadline):
                    raise self._error(failure) from failure
            else:
                self._patience.renew()
                return reply
            await asyncio.sleep(PAUSE_SECONDS)
            seconds = deadline - monotonic()
