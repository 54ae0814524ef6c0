"""How close is a by-id call to an empty gRPC call? Run `python -m benchmarks.floor INDEX`.

One blocking client alternates between the daemon and a server that answers `Recommend` with an
empty message. Both servers have the same event loop and options. Memory is read on Linux only.
"""

import random
import statistics
import sys
import time
from contextlib import AbstractContextManager
from pathlib import Path

import click
import grpc

from apikin.connection import CHANNEL_OPTIONS
from apikin.v1 import recommender_pb2 as pb
from apikin.v1.recommender_pb2_grpc import RecommenderStub
from apikin_server import runtime
from apikin_server.address import LOOPBACK, Address
from apikin_server.child import Daemon, announce, launched, serve_command

WARM_UP_CALLS = 300
TURN_CALLS = 20  # short turns let both servers meet the same noise, each with warm caches
BATCH_SIZE = 500
BATCHES = 10


def empty_server() -> AbstractContextManager[Daemon]:
    """Run, in its own process, a server whose `Recommend` decodes nothing and returns nothing."""
    program = f"import runpy; runpy.run_path({__file__!r})['serve_empty']()"
    return launched(sys.executable, "-c", program)


def serve_empty() -> None:
    async def answer(_request: bytes, _context: object) -> bytes:
        return b""

    async def serve() -> None:
        server, address = runtime.bound_server(Address(LOOPBACK, 0))
        methods: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            "Recommend": grpc.unary_unary_rpc_method_handler(answer)
        }
        handler = grpc.method_handlers_generic_handler("apikin.v1.Recommender", methods)
        server.add_generic_rpc_handlers([handler])
        await server.start()
        announce(address)
        await server.wait_for_termination()

    runtime.run(serve())


def private_megabytes(pid: int) -> float:
    """Resident memory that no file backs: what one more daemon, with its workers, would cost."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    kibibytes = next(int(line.split()[1]) for line in lines if line.startswith("RssAnon:"))
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return kibibytes * 1024 / 1e6 + sum(private_megabytes(int(child)) for child in children)


def interleaved_p50s(
    stubs: list[RecommenderStub], requests: list[pb.RecommendRequest]
) -> list[float]:
    """Send every request to every server, in turns. Returns each server's median in µs."""
    samples: list[list[int]] = [[] for _ in stubs]
    for first in range(0, len(requests), TURN_CALLS):
        for stub, times in zip(stubs, samples, strict=True):
            for request in requests[first : first + TURN_CALLS]:
                started = time.perf_counter_ns()
                stub.Recommend(request)
                times.append(time.perf_counter_ns() - started)
    return [statistics.median(times[WARM_UP_CALLS:]) / 1e3 for times in samples]


def batched_p50(stub: RecommenderStub, requests: list[pb.RecommendRequest]) -> float:
    """The median round trip of a batch, in µs a query."""
    batch = pb.BatchRecommendRequest(requests=requests[:BATCH_SIZE])
    times = []
    for _ in range(BATCHES):
        started = time.perf_counter_ns()
        stub.BatchRecommend(batch)
        times.append(time.perf_counter_ns() - started)
    return statistics.median(times) / 1e3 / len(batch.requests)


def connect(daemon: Daemon) -> grpc.Channel:
    return grpc.insecure_channel(daemon.address, CHANNEL_OPTIONS)


@click.command(help=__doc__)
@click.argument("index", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--calls", type=click.IntRange(1), default=3_000, help="Timed calls to each server.")
@click.option("--strategy", default="", help="The index's default if not given.")
def main(index: Path, calls: int, strategy: str) -> None:
    started = time.perf_counter()
    with launched(*serve_command(index)) as daemon:
        ready_seconds = time.perf_counter() - started
        with empty_server() as empty, connect(empty) as to_empty, connect(daemon) as to_daemon:
            stub = RecommenderStub(to_daemon)
            items = stub.ListItems(pb.ListItemsRequest(page_size=1_000)).items
            seeds = random.Random(0).choices(items, k=WARM_UP_CALLS + calls)
            requests = [pb.RecommendRequest(ids=[seed.id], strategy=strategy) for seed in seeds]
            floor, by_id = interleaved_p50s([RecommenderStub(to_empty), stub], requests)
            batched = batched_p50(stub, requests)
        memory = private_megabytes(daemon.process.pid)
    print(f"empty call, p50    {floor:7.0f} µs")
    print(f"by-id call, p50    {by_id:7.0f} µs")
    print(f"ratio              {by_id / floor:7.2f}")
    print(f"by id in a batch   {batched:7.1f} µs a query")
    print(f"time to ready      {ready_seconds:7.2f} s")
    print(f"private memory     {memory:7.0f} MB")


if __name__ == "__main__":
    main()
