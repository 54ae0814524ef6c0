"""Decides where the daemon runs each method: on the event loop, or in a thread."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from functools import partial
from time import perf_counter_ns
from typing import Any

from google.protobuf.message import Message

from apikin.connection import MAX_MESSAGE_BYTES
from apikin.v1 import recommender_pb2 as pb
from apikin_core.errors import QueryError
from apikin_server.metrics.counters import SERVICE
from apikin_server.service import methods
from apikin_server.service.admission import Threads
from apikin_server.service.call import Call, CallError

_Method = Callable[[Call, Any], Message]

# Handing a query to a thread costs more than answering a small one, so those run on the loop.
_INLINE_REQUEST_BYTES = 1_024
_INLINE_SEEDS = 8
_INLINE_RESULTS = 100
_INLINE_COSTLY_RESULTS = 20  # each is compared with those above it, or has a definition
_BATCH_TURN_NS = 250_000  # how long a batch keeps the loop before other calls get a turn
_CHEAP_NS = 200_000  # refusing such a query would cost about as much as answering it


async def recommend(
    call: Call, request: pb.RecommendRequest, into: pb.RecommendResponse | None = None
) -> pb.RecommendResponse:
    """`into` is a part of a larger reply, which saves copying the response there."""
    admission, response = call.admission, pb.RecommendResponse() if into is None else into
    if _is_heavy(request):
        await _threads(call, request).run(partial(methods.recommend, call, request, response))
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


async def _streamed(
    method: Callable[[Call, Any], Iterator[Message]],
    call: Call,
    request: pb.RecommendRequest | pb.FindOverlapsRequest,
) -> AsyncIterator[Message]:
    """Make each reply in a thread, once the reader is ready for it. The first parses any file."""
    next_reply = partial(next, method(call, request), None)
    reply = await _threads(call, request).run(next_reply)
    while reply is not None:
        with call.paused():
            yield reply
        reply = await call.admission.threads.run(next_reply, admitted=True)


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
                    work = partial(methods.recommend, part, request, outcome.response)
                    await _threads(call, request).run(work, admitted=True)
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


def _threads(call: Call, request: pb.RecommendRequest | pb.FindOverlapsRequest) -> Threads:
    files = request.files if isinstance(request, pb.FindOverlapsRequest) else ()
    sizes = (len(file.content) for file in files)
    return call.admission.threads_for(len(request.file.content) + sum(sizes))


def _answer_on_loop(
    call: Call, request: pb.RecommendRequest, response: pb.RecommendResponse
) -> None:
    began_ns = perf_counter_ns()
    methods.recommend(call, request, response)
    if (elapsed_ns := perf_counter_ns() - began_ns) > _CHEAP_NS:
        call.admission.note_work(elapsed_ns / 1e9)


UNARY: dict[str, Callable[[Call, Any], Awaitable[Message]]] = {
    **{name: partial(_in_thread, method) for name, method in methods.UNARY.items()},
    **{name: partial(_on_loop, methods.UNARY[name]) for name in ("GetItem", "GetMetrics")},
    "Recommend": recommend,
    "BatchRecommend": batch_recommend,
}
STREAMING: dict[str, Callable[[Call, Any], AsyncIterator[Message]]] = {
    name: partial(_streamed, method) for name, method in methods.STREAMING.items()
}


def request_type(method: str) -> type[Message]:
    kind: type[Message] = getattr(pb, SERVICE.methods_by_name[method].input_type.name)
    return kind
