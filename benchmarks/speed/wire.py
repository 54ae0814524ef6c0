"""The daemon over loopback, with one worker and one blocking client, and the command line."""

import subprocess
import sys
import sysconfig
import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

import grpc

from apikin.connection import CHANNEL_OPTIONS
from apikin.v1 import recommender_pb2 as pb
from apikin.v1.recommender_pb2_grpc import RecommenderStub
from apikin_server.child import Daemon, launched, serve_command
from benchmarks.floor import empty_server, process_tree_memory
from benchmarks.speed.engine import MORE_LIKE_THIS
from benchmarks.speed.peers import Tantivy
from benchmarks.speed.table import Row
from benchmarks.speed.timing import ROUNDS, interleave
from benchmarks.speed.workload import Workload

BATCH_SIZE = 500
COMMANDS = 10 * (ROUNDS + 1)
IMPORTS = "import grpc, click, rich.table"

Entry = TypeVar("Entry")


def calls(workload: Workload) -> Iterator[Row]:
    by_id, by_text = requests_of(workload)
    with daemon_on(workload) as daemon, empty_server() as baseline:
        with stub_of(daemon) as ours, stub_of(baseline) as empty:
            for kind, requests, at_most in ("by id", by_id, 1.25), ("text", by_text, 1.75):
                stubs = {"apikin": ours, "empty call": empty}
                timings = interleave({n: (s.Recommend, requests) for n, s in stubs.items()}, 20)
                yield timings.row(f"Unary over gRPC, {kind}", "apikin", "empty call", at_most)
            yield _stream(ours, empty, by_id)
            yield _batch(ours, by_id, workload)
        yield Row("A worker's private memory", "MB", [_largest_process(daemon)])
    ready = [(_ready(daemon_on(workload)), _ready(empty_server())) for _ in range(ROUNDS)]
    mine, theirs = zip(*ready, strict=True)
    yield Row("Time to ready", "s", mine, "empty server", theirs)


def worker_megabytes(workload: Workload) -> float:
    """After it has answered every query of the workload."""
    with daemon_on(workload) as daemon, stub_of(daemon) as stub:
        for requests in requests_of(workload):
            drain(stub.RecommendMany(iter(requests)))
        return _largest_process(daemon)


def command(workload: Workload) -> Iterator[Row]:
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    script = Path(sysconfig.get_path("scripts"), "apikin")
    with daemon_on(workload) as daemon:
        start = [script, "recommend", "--address", daemon.address, "--id"]
        ours = [[*start, seed] for seed in workload.ids[:COMMANDS]]
        bare = [[sys.executable, "-c", IMPORTS]] * COMMANDS
        timings = interleave({"ours": (run, ours), "bare": (run, bare)}, turn=1)
    mine, theirs = ([us / 1e3 for us in timings.percentile(name)] for name in ("ours", "bare"))
    yield Row("`apikin recommend`, whole process", "ms", mine, f"`{IMPORTS}`", theirs, at_most=1.5)


def _stream(ours: RecommenderStub, empty: RecommenderStub, by_id: list[pb.RecommendRequest]) -> Row:
    streams = chunks(by_id, len(by_id))
    contenders = {
        "ours": (lambda requests: drain(ours.RecommendMany(iter(requests))), streams),
        "empty": (lambda requests: drain(empty.RecommendMany(iter(requests))), streams),
    }
    timings = interleave(contenders, turn=1)
    mine, theirs = (timings.rate(name, len(streams[0])) for name in contenders)
    return Row("Bidirectional stream, by id", "/s", mine, "empty stream", theirs, at_least=0.6)


def _batch(ours: RecommenderStub, by_id: list[pb.RecommendRequest], workload: Workload) -> Row:
    batches = [pb.BatchRecommendRequest(requests=chunk) for chunk in chunks(by_id, BATCH_SIZE)]
    like = Tantivy(workload).by_id
    contenders = {
        "ours": (lambda batch: drain(ours.BatchRecommend(batch).outcomes[-1:]), batches),
        "tantivy": (lambda seeds: list(map(like, seeds)), chunks(workload.ids, BATCH_SIZE)),
    }
    timings, size = interleave(contenders, turn=1), len(batches[0].requests)
    mine, theirs = (timings.rate(name, size) for name in contenders)
    return Row(f"Batches of {size}, by id", "/s", mine, MORE_LIKE_THIS, theirs, at_least=10)


def requests_of(workload: Workload) -> tuple[list[pb.RecommendRequest], list[pb.RecommendRequest]]:
    return (
        [pb.RecommendRequest(ids=[seed]) for seed in workload.ids],
        [pb.RecommendRequest(text=text, level=pb.LEVEL_OPERATION) for text in workload.texts],
    )


def chunks(entries: Sequence[Entry], most: int) -> list[Sequence[Entry]]:
    """Equal chunks of up to `most` entries, at least one for each round."""
    size = min(most, len(entries) // (ROUNDS + 1))
    return [entries[end - size : end] for end in range(size, len(entries) + 1, size)]


def drain(outcomes: Iterable[pb.RecommendOutcome]) -> None:
    (last,) = deque(outcomes, maxlen=1)
    assert not last.HasField("error"), last.error.message


def daemon_on(workload: Workload, *options: str) -> AbstractContextManager[Daemon]:
    assert workload.engine, "opening it builds the index"
    return launched(*serve_command(workload.index, "--workers", "1", *options))


@contextmanager
def stub_of(daemon: Daemon) -> Iterator[RecommenderStub]:
    with grpc.insecure_channel(daemon.address, CHANNEL_OPTIONS) as channel:
        yield RecommenderStub(channel)


def _ready(server: AbstractContextManager[Daemon]) -> float:
    started = time.perf_counter()
    with server:
        return time.perf_counter() - started


def _largest_process(daemon: Daemon) -> float:
    return max(process.private for process in process_tree_memory(daemon.process.pid))
