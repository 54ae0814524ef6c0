"""Workers that stay alive but stop doing their job, and a pause that must not be taken for that."""

import os
import resource
import signal
import time
from collections.abc import Iterator

import grpc

from apikin.v1 import recommender_pb2 as pb
from apikin.v1.recommender_pb2_grpc import RecommenderStub
from apikin_server.child import Daemon
from apikin_server.supervisor.watchdog import HUNG_SECONDS
from benchmarks.soak.processes import no_worker_died, workers_of
from benchmarks.soak.rig import Finding, Rig, seconds_until

_MOST_SECONDS = 10
_RECONNECT_QUICKLY = [(f"grpc.{n}_reconnect_backoff_ms", 100) for n in ("initial", "max")]


def hung(rig: Rig) -> Iterator[Finding]:
    for count in 2, 1:
        yield _stop_a_worker(rig, count)
    with rig.daemon(1) as daemon:
        workers = workers_of(daemon)
        for number, seconds in (signal.SIGSTOP, HUNG_SECONDS + 1), (signal.SIGCONT, 1):
            for pid in daemon.process.pid, *workers:
                os.kill(pid, number)
            time.sleep(seconds)
        passed, figures = no_worker_died(daemon, workers)
    yield passed, f"whole daemon paused for {HUNG_SECONDS + 1:.0f} s; {figures}"


def _stop_a_worker(rig: Rig, count: int) -> Finding:
    with rig.daemon(count) as daemon:
        victim = min(workers_of(daemon))
        os.kill(victim, signal.SIGSTOP)
        seconds = seconds_until(lambda: victim not in workers_of(daemon), "the worker's end")
        seconds += seconds_until(lambda: _metrics(daemon).workers == count, "a new worker")
        counted, logged = _metrics(daemon).worker_hangs, rig.logged("worker hung")
    return (
        seconds < _MOST_SECONDS and counted == logged == 1,
        f"--workers {count}: a successor served {seconds:.1f} s after SIGSTOP; "
        f"{logged} logged, {counted} counted",
    )


def descriptors(rig: Rig) -> Iterator[Finding]:
    """Swaps the index under a worker that can open no more files."""
    with rig.daemon(1) as daemon:
        old = _metrics(daemon).generation
        (worker,) = workers_of(daemon)
        resource.prlimit(worker, resource.RLIMIT_NOFILE, (8, 8))
        rig.publish(rig.other_index)
        seconds = seconds_until(lambda: worker not in workers_of(daemon), "the worker's end")
        seconds += seconds_until(lambda: _metrics(daemon).generation != old, "the new index")
        stale, logged = _metrics(daemon).stale_workers, rig.logged("worker failed")
    figures = f"new index served after {seconds:.1f} s; {logged} logged, {stale} stale"
    yield seconds < _MOST_SECONDS and (stale, logged) == (0, 1), figures


def _metrics(daemon: Daemon) -> pb.Metrics:
    with grpc.insecure_channel(daemon.address, _RECONNECT_QUICKLY) as channel:
        request = pb.GetMetricsRequest()
        return RecommenderStub(channel).GetMetrics(request, timeout=30, wait_for_ready=True)
