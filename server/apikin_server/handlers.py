"""What each method does: a guarded call and a request in, a reply out, and no transport."""

from collections.abc import AsyncIterator, Iterator
from functools import partial
from time import perf_counter_ns
from typing import TypeVar

from apikin.connection import MAX_MESSAGE_BYTES
from apikin.v1 import recommender_pb2 as pb
from apikin_core.errors import QueryError
from apikin_core.rank.answer import Answer
from apikin_core.rank.query import DEFAULT_LIMIT
from apikin_server import replies
from apikin_server.admission import Threads
from apikin_server.call import Call, CallError
from apikin_server.limits import MAX_BATCH, MAX_PAGE_SIZE, MAX_PATTERNS
from apikin_server.requests import to_file, to_level, to_query

Reply = TypeVar("Reply")

DEFAULT_PAGE_SIZE = 100
DEFAULT_PATTERNS = 20

# Handing a query to a thread costs more than answering a small one, so those run on the loop.
_INLINE_REQUEST_BYTES = 1_024
_INLINE_SEEDS = 8
_INLINE_RESULTS = 100
_INLINE_DIVERSE_RESULTS = 20  # each is compared with those above it
_BATCH_TURN_NS = 250_000  # how long a batch keeps the loop before other calls get a turn
_CHEAP_NS = 200_000  # refusing such a query would cost about as much as answering it


async def recommend(
    call: Call, request: pb.RecommendRequest, into: pb.RecommendResponse | None = None
) -> pb.RecommendResponse:
    """`into` is a part of a larger reply, which saves copying the response there."""
    admission, response = call.admission, pb.RecommendResponse() if into is None else into
    if _is_heavy(request):
        await _threads(call, request).run(partial(_answer, call, request, response))
    elif admission.rest_is_due or admission.inline.waiting:
        async with admission.inline:
            await admission.give_way()
            _answer_on_loop(call, request, response)
    else:
        _answer_on_loop(call, request, response)
    return response


async def batch_recommend(call: Call, batch: pb.BatchRecommendRequest) -> pb.BatchRecommendResponse:
    if len(batch.requests) > MAX_BATCH:
        raise QueryError(
            f"the batch has {len(batch.requests):,} queries: the limit is {MAX_BATCH:,}"
        )
    call.timed = False  # each query is timed instead
    async with call.admission.batches:
        return await _answer_batch(call, batch)


def stream_ranking(call: Call, request: pb.RecommendRequest) -> AsyncIterator[pb.RecommendResponse]:
    return _streamed(call, _threads(call, request), _pages(call, request))


def find_overlaps(call: Call, request: pb.FindOverlapsRequest) -> AsyncIterator[pb.Overlap]:
    return _streamed(call, _threads(call, request), _overlaps(call, request))


async def get_item(call: Call, request: pb.GetItemRequest) -> pb.Item:
    return replies.item_message(call.engine.get(_item_id(request.id)))


async def get_lattice(call: Call, request: pb.GetLatticeRequest) -> pb.Lattice:
    item_id = _item_id(request.id)
    return await call.admission.threads.run(
        lambda: replies.lattice_message(call.engine.lattice(item_id))
    )


async def list_values(call: Call, request: pb.ListValuesRequest) -> pb.ListValuesResponse:
    level, size = to_level(request.level), _page_size(request.page_size)

    def read_values() -> pb.ListValuesResponse:
        values, total = call.engine.values(level, request.attribute, request.search, size)
        return replies.values_message(values, total)

    return await call.admission.threads.run(read_values)


async def list_items(call: Call, request: pb.ListItemsRequest) -> pb.ListItemsResponse:
    size = _page_size(request.page_size)

    def read_page() -> pb.ListItemsResponse:
        # The token is the last id sent, so it stays valid when the index is rebuilt.
        level = to_level(request.level)
        items, total, more = call.engine.list(level, request.service, request.page_token, size)
        return pb.ListItemsResponse(
            items=map(replies.item_message, items),
            next_page_token=items[-1]["id"] if more else "",
            total_size=total,
            generation=call.engine.generation,
        )

    return await call.admission.threads.run(read_page)


async def get_index(call: Call, request: pb.GetIndexRequest) -> pb.Index:
    limit = request.pattern_limit if request.HasField("pattern_limit") else DEFAULT_PATTERNS
    if not 0 <= limit <= MAX_PATTERNS:
        raise QueryError(f"pattern_limit is {limit}: use 0 to {MAX_PATTERNS:,}")
    return await call.admission.threads.run(
        lambda: replies.index_message(call.engine.describe(limit))
    )


async def get_metrics(call: Call, _request: pb.GetMetricsRequest) -> pb.Metrics:
    return replies.metrics_message(call.metrics, call.engine.generation)


def status_of(error: CallError) -> pb.Status:
    """The error of one query among many."""
    return pb.Status(code=error.code.value[0], message=error.message)


async def _answer_batch(call: Call, batch: pb.BatchRecommendRequest) -> pb.BatchRecommendResponse:
    admission = call.admission
    reply = pb.BatchRecommendResponse()
    add_outcome = reply.outcomes.add
    heavy_bytes = 0
    turn_began_ns = perf_counter_ns()
    for request in batch.requests[:]:
        outcome = add_outcome()
        try:
            with Call(call.method, call.engine, call.metrics, admission) as part:
                if _is_heavy(request):
                    work = partial(_answer, part, request, outcome.response)
                    await _threads(call, request).run(work, patient=True)
                    heavy_bytes += outcome.ByteSize()
                    turn_began_ns = perf_counter_ns()
                else:
                    _answer(part, request, outcome.response)
        except CallError as error:
            outcome.error.CopyFrom(status_of(error))
        if heavy_bytes > MAX_MESSAGE_BYTES:
            raise QueryError(
                f"the reply would pass the limit of {MAX_MESSAGE_BYTES >> 20} MiB: split the batch"
            )
        if (turn_ns := perf_counter_ns() - turn_began_ns) > _BATCH_TURN_NS:
            admission.note_work(turn_ns / 1e9)
            await admission.give_way()
            turn_began_ns = perf_counter_ns()
    return reply


def _is_heavy(request: pb.RecommendRequest) -> bool:
    if request.HasField("file") or request.ByteSize() > _INLINE_REQUEST_BYTES:
        return True
    results = _INLINE_DIVERSE_RESULTS if request.diversity else _INLINE_RESULTS
    return (
        request.limit + request.offset > results
        or len(request.ids) + len(request.unlike) > _INLINE_SEEDS
    )


def _item_id(given: str) -> str:
    if not given:
        raise QueryError("the id is empty: give the id of a service or an operation")
    return given


def _page_size(given: int) -> int:
    if given < 0:
        raise QueryError(f"page_size is {given}: use 1 to {MAX_PAGE_SIZE:,}")
    return min(given or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)


def _threads(call: Call, request: pb.RecommendRequest | pb.FindOverlapsRequest) -> Threads:
    return call.admission.threads_for(len(request.file.content))


async def _streamed(call: Call, first: Threads, source: Iterator[Reply]) -> AsyncIterator[Reply]:
    """Make each reply off the loop, once the reader is ready for it. `first` parses any file."""
    next_reply = partial(next, source, None)
    reply = await first.run(next_reply)
    while reply is not None:
        paused_ns = perf_counter_ns()
        yield reply
        call.started_ns += perf_counter_ns() - paused_ns  # a slow reader's time is not ours
        reply = await call.admission.threads.run(next_reply, patient=True)


def _overlaps(call: Call, request: pb.FindOverlapsRequest) -> Iterator[pb.Overlap]:
    file = to_file(request.file) if request.HasField("file") else None
    min_score = request.min_score if request.HasField("min_score") else None
    for overlap in call.engine.overlaps(file, request.exclude[:], min_score, request.limit):
        yield replies.overlap_message(overlap, call.engine.generation)


def _answer_on_loop(
    call: Call, request: pb.RecommendRequest, response: pb.RecommendResponse
) -> None:
    began_ns = perf_counter_ns()
    _answer(call, request, response)
    if (elapsed_ns := perf_counter_ns() - began_ns) > _CHEAP_NS:
        call.admission.note_work(elapsed_ns / 1e9)


def _answer(call: Call, request: pb.RecommendRequest, response: pb.RecommendResponse) -> None:
    _fill(call, response, call.engine.recommend(to_query(request)), call.started_ns)


def _pages(call: Call, request: pb.RecommendRequest) -> Iterator[pb.RecommendResponse]:
    limit = request.limit if request.HasField("limit") else None
    started_ns = perf_counter_ns()
    query = to_query(request)
    query.limit = DEFAULT_LIMIT  # the stream's own limit may pass a page's
    for answer in call.engine.stream(query, limit):
        response = pb.RecommendResponse()
        _fill(call, response, answer, started_ns)
        yield response
        started_ns = perf_counter_ns()


def _fill(call: Call, response: pb.RecommendResponse, answer: Answer, started_ns: int) -> None:
    call.strategy = answer.strategy
    replies.fill_response(response, answer, call.engine.generation)
    replies.set_duration(response.server_time, perf_counter_ns() - started_ns)
