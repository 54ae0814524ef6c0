"""A million calls of every kind, a tenth of them malformed."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import grpc

import apikin
from apikin.connection import CHANNEL_OPTIONS
from apikin.v1 import recommender_pb2 as pb
from apikin.v1.recommender_pb2_grpc import RecommenderStub
from benchmarks.soak.processes import footprint, memory_is_flat, no_worker_died, workers_of
from benchmarks.soak.queries import Queries
from benchmarks.soak.rig import Finding, Rig, listed

_CALLS = 1_000_000  # each query of a batch or a stream counts as one
_WARM_UP_SHARE = 0.1  # in a full run, enough fresh words to fill the bounded caches
_MOST_SECONDS = 3_600
_TURN = 100  # queries by one method before the next
_TIMEOUT = 30
_EXPECTED = {"OK", "INVALID_ARGUMENT", "NOT_FOUND", "FAILED_PRECONDITION"}
_METHODS = pb.DESCRIPTOR.services_by_name["Recommender"].methods


def mixed(rig: Rig) -> Iterator[Finding]:
    def run(calls: float) -> None:
        while statuses.total() < calls and time.monotonic() - started < _MOST_SECONDS:
            statuses.update(_round(client, channel, queries))

    calls, started = rig.scaled(_CALLS), time.monotonic()
    statuses: Counter[str] = Counter()
    with (
        rig.daemon(workers=1) as daemon,
        apikin.Client(daemon.address, stream_timeout=_TIMEOUT) as client,
        grpc.insecure_channel(daemon.address, CHANNEL_OPTIONS) as channel,
    ):
        workers, queries = workers_of(daemon), Queries(client)
        run(calls * _WARM_UP_SHARE)
        before = footprint(daemon)
        run(calls)
        after = footprint(daemon)
        yield no_worker_died(daemon, workers)
    seconds = time.monotonic() - started
    yield statuses.total() >= calls, f"{statuses.total():,} calls in {seconds:.0f} s"
    yield set(statuses) <= _EXPECTED and "OK" in statuses, f"statuses: {listed(statuses)}"
    yield memory_is_flat(before, after)


def _round(client: apikin.Client, channel: grpc.Channel, queries: Queries) -> Iterator[str]:
    stub = RecommenderStub(channel)
    for _ in range(_TURN):
        yield _status(partial(stub.Recommend, queries.draw(), _TIMEOUT))
    for send in client.recommend_batch, client.recommend_many:
        try:
            for outcome in send([queries.draw() for _ in range(_TURN)]):
                yield outcome.code.name if isinstance(outcome, apikin.Error) else "OK"
        except apikin.Error as error:
            yield f"{error.code.name} for a whole call"
    for _ in range(5):
        yield _status(lambda: next(stub.StreamRanking(queries.draw(), _TIMEOUT), None))
        yield _status(lambda: client.get(queries.id()))
    yield _status(lambda: list(client.stream(queries.id(), limit=300)))
    yield _status(lambda: next(client.list()))
    yield _status(client.info)
    yield _status(client.metrics)
    # Bytes that are no message at all.
    method = queries.random.choice(_METHODS)
    path = f"/{method.containing_service.full_name}/{method.name}"
    call: grpc.UnaryStreamMultiCallable[bytes, bytes] = channel.unary_stream(path)
    if not method.client_streaming:
        yield _status(lambda: list(call(queries.random.randbytes(40), _TIMEOUT)))


def _status(call: Callable[[], object]) -> str:
    try:
        call()
    except grpc.RpcError as failure:
        return failure.code().name
    except apikin.Error as error:
        return error.code.name
    return "OK"
