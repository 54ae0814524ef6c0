"""Decides where the daemon runs each method: on the event loop, in a thread or in a runner."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import aclosing
from functools import cache, partial
from time import perf_counter_ns
from typing import Any
from weakref import WeakKeyDictionary

from google.protobuf.message import Message

from apikin.connection import MAX_MESSAGE_BYTES
from apikin.v1 import recommender_pb2 as pb
from apikin_core.errors import QueryError
from apikin_server.metrics.counters import SERVICE
from apikin_server.service import methods
from apikin_server.service.admission import Admission
from apikin_server.service.call import Call, CallError
from apikin_server.service.lanes import Lane
from apikin_server.service.requests import decode
from apikin_server.service.runners import Job, Runners, can_run

_Method = Callable[[Call, Any], Message]

# Handing a query to a thread costs more than answering a small one, so those run on the loop.
_INLINE_REQUEST_BYTES = 1_024
_INLINE_SEEDS = 8
_INLINE_RESULTS = 100
_INLINE_COSTLY_RESULTS = 20  # each is compared with those above it, or has a definition
_BATCH_TURN_NS = 250_000  # how long a batch keeps the loop before other calls get a turn
_CHEAP_NS = 200_000  # refusing such a query would cost about as much as answering it
# A thread cannot be stopped, and a runner takes a second to start. Parsing this much takes less.
THREAD_REQUEST_BYTES = 256 << 10
_DECODED_BATCH_BYTES = 2 << 20  # a batch of ordinary queries stays in the worker


class _Lanes:
    """One worker's. Each kind of call has its own, so that none holds up another."""

    def __init__(self) -> None:
        self.small_drafts = Lane(8)
        self.large_requests = Lane(2)
        self.reports = Lane(1)
        self.runners = Runners()


_lanes: WeakKeyDictionary[Admission, _Lanes] = WeakKeyDictionary()


async def unary(call: Call, data: bytes) -> bytes:
    """Answer a request in wire form. Even decoding a large one would hold up other calls."""
    if _is_large(call, len(data)) and call.method != "GetMetrics":
        call.timed = call.method != "BatchRecommend"
        return await isolated(call, _unary_job, data)
    request = decode(request_type(call.method), data)
    return (await UNARY[call.method](call, request)).SerializeToString()


async def one_of_many(call: Call, data: bytes) -> pb.RecommendOutcome:
    """Answer one query of RecommendMany."""
    reply = pb.RecommendOutcome()
    if _is_large(call, len(data)):
        reply.response.MergeFromString(await isolated(call, _recommend_job, data))
    else:
        await recommend(call, decode(pb.RecommendRequest, data), reply.response)
    return reply


async def streaming(call: Call, data: bytes) -> AsyncGenerator[bytes, None]:
    """Answer a request in wire form. Closing this stops the work."""
    lanes = _lanes_of(call)
    if _is_large(call, len(data)):
        replies = lanes.large_requests.stream(lanes.runners.run(call, _streaming_job, data))
    elif _is_report(request := decode(request_type(call.method), data)) and can_run(call.engine):
        replies = lanes.reports.stream(lanes.runners.run(call, _streaming_job, data))
    elif isinstance(request, pb.RecommendRequest) and not request.HasField("file"):
        replies = _from_thread(call, data)
    else:
        replies = lanes.small_drafts.stream(_from_thread(call, data))
    async with aclosing(replies):
        async for reply in replies:
            with call.paused():
                yield reply


async def isolated(call: Call, job: Job, data: bytes, *, admitted: bool = False) -> bytes:
    """The one reply of a job, from a runner where the engine has them."""
    if not can_run(call.engine):
        return await call.admission.threads.run(partial(next, job(call, data)), admitted=admitted)
    lanes = _lanes_of(call)
    source = lanes.runners.run(call, job, data)
    async with aclosing(lanes.large_requests.stream(source, admitted=admitted)) as replies:
        return b"".join([reply async for reply in replies])


async def recommend(
    call: Call, request: pb.RecommendRequest, into: pb.RecommendResponse | None = None
) -> pb.RecommendResponse:
    """`into` is a part of a larger reply, which saves copying the response there."""
    admission, response = call.admission, pb.RecommendResponse() if into is None else into
    if _is_heavy(request):
        await _answer_off_loop(call, request, response)
    elif admission.drain_is_due or admission.inline.waiting:
        async with admission.inline:
            await admission.yield_to_others()
            _answer_on_loop(call, request, response)
    else:
        _answer_on_loop(call, request, response)
    return response


async def batch_recommend(call: Call, batch: pb.BatchRecommendRequest) -> pb.BatchRecommendResponse:
    queries = methods.queries_of(call, batch)
    async with call.admission.batches:
        return await _answer_batch(call, queries)


async def _on_loop(method: _Method, call: Call, request: Message) -> Message:
    return method(call, request)


async def _in_thread(method: _Method, call: Call, request: Message) -> Message:
    return await call.admission.threads.run(partial(method, call, request))


async def _streamed(call: Call, request: Message) -> AsyncGenerator[Message, None]:
    reply_type = getattr(pb, SERVICE.methods_by_name[call.method].output_type.name)
    async with aclosing(streaming(call, request.SerializeToString())) as replies:
        async for reply in replies:
            yield reply_type.FromString(reply)


async def _from_thread(call: Call, data: bytes) -> AsyncGenerator[bytes, None]:
    """Make each reply when it is asked for, so that the work can stop between any two."""
    next_reply, admitted = partial(next, _streaming_job(call, data), None), False
    while (reply := await call.admission.threads.run(next_reply, admitted=admitted)) is not None:
        admitted = True
        yield reply


def _streaming_job(call: Call, data: bytes) -> Iterator[bytes]:
    for reply in methods.STREAMING[call.method](call, decode(request_type(call.method), data)):
        yield reply.SerializeToString()


def _unary_job(call: Call, data: bytes) -> Iterator[bytes]:
    request = decode(request_type(call.method), data)
    if isinstance(request, pb.BatchRecommendRequest):
        yield asyncio.run(batch_recommend(call, request)).SerializeToString()
    else:
        yield methods.UNARY[call.method](call, request).SerializeToString()


def _recommend_job(call: Call, data: bytes) -> Iterator[bytes]:
    yield methods.recommend(call, decode(pb.RecommendRequest, data)).SerializeToString()


async def _answer_batch(
    call: Call, queries: list[pb.RecommendRequest]
) -> pb.BatchRecommendResponse:
    admission = call.admission
    reply = pb.BatchRecommendResponse()
    add_outcome = reply.outcomes.add
    heavy_bytes = 0
    turn_began_ns = perf_counter_ns()
    for request in queries:
        outcome = add_outcome()
        try:
            with Call(call.method, call.engine, call.metrics, admission) as part:
                if _is_heavy(request):
                    await _answer_off_loop(part, request, outcome.response, admitted=True)
                    heavy_bytes += outcome.ByteSize()
                    turn_began_ns = perf_counter_ns()
                else:
                    methods.recommend(part, request, outcome.response)
                    heavy_bytes += outcome.ByteSize() if request.definitions else 0
        except CallError as error:
            outcome.error.CopyFrom(error.status())
        if heavy_bytes > MAX_MESSAGE_BYTES:
            raise QueryError(
                f"the reply would pass the limit of {MAX_MESSAGE_BYTES >> 20} MiB: split the batch"
            )
        if (turn_ns := perf_counter_ns() - turn_began_ns) > _BATCH_TURN_NS:
            admission.note_work(turn_ns / 1e9)
            await admission.yield_to_others()
            turn_began_ns = perf_counter_ns()
    return reply


def _is_heavy(request: pb.RecommendRequest) -> bool:
    if request.HasField("file") or request.ByteSize() > _INLINE_REQUEST_BYTES:
        return True
    is_costly = request.diversity or request.definitions
    results = _INLINE_COSTLY_RESULTS if is_costly else _INLINE_RESULTS
    return (
        request.limit + request.offset > results
        or len(request.ids) + len(request.unlike) > _INLINE_SEEDS
    )


def _is_large(call: Call, size_bytes: int) -> bool:
    most = _DECODED_BATCH_BYTES if call.method == "BatchRecommend" else THREAD_REQUEST_BYTES
    return size_bytes > most and can_run(call.engine)


def _is_report(request: Message) -> bool:
    return isinstance(request, pb.FindOverlapsRequest) and not (
        request.HasField("file") or request.files
    )


def _lanes_of(call: Call) -> _Lanes:
    return _lanes.get(call.admission) or _lanes.setdefault(call.admission, _Lanes())


async def _answer_off_loop(
    call: Call,
    request: pb.RecommendRequest,
    response: pb.RecommendResponse,
    *,
    admitted: bool = False,
) -> None:
    if len(data := request.SerializeToString()) > THREAD_REQUEST_BYTES:
        response.MergeFromString(await isolated(call, _recommend_job, data, admitted=admitted))
    else:
        work = partial(methods.recommend, call, request, response)
        await call.admission.threads.run(work, admitted=admitted)


def _answer_on_loop(
    call: Call, request: pb.RecommendRequest, response: pb.RecommendResponse
) -> None:
    began_ns = perf_counter_ns()
    try:
        methods.recommend(call, request, response)
    finally:  # a query that fails has kept the loop too
        if (elapsed_ns := perf_counter_ns() - began_ns) > _CHEAP_NS:
            call.admission.note_work(elapsed_ns / 1e9)


UNARY: dict[str, Callable[[Call, Any], Awaitable[Message]]] = {
    **{name: partial(_in_thread, method) for name, method in methods.UNARY.items()},
    **{name: partial(_on_loop, methods.UNARY[name]) for name in ("GetItem", "GetMetrics")},
    "Recommend": recommend,
    "BatchRecommend": batch_recommend,
}
STREAMING: dict[str, Callable[[Call, Any], AsyncGenerator[Message, None]]] = dict.fromkeys(
    methods.STREAMING, _streamed
)


@cache
def request_type(method: str) -> type[Message]:
    kind: type[Message] = getattr(pb, SERVICE.methods_by_name[method].input_type.name)
    return kind
