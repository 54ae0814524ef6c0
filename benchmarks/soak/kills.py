"""`kill -9` under load."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack

import apikin
from benchmarks.soak.processes import workers_of
from benchmarks.soak.rig import Finding, Rig, no_call_lost, seconds_until, steady_load

_KILLS = 10
_STEADY_SECONDS = 11  # a worker that dies sooner is taken for a crash loop, and replaced slowly


def worker(rig: Rig) -> Iterator[Finding]:
    """Kills the oldest worker again and again: one of two, and then a daemon's only one."""
    for count in 2, 1:
        yield from _kill_workers(rig, count, kills=rig.scaled(_KILLS))


def _kill_workers(rig: Rig, count: int, kills: int) -> Iterator[Finding]:
    def is_replaced() -> bool:
        return len(workers_of(daemon) - {victim}) == count

    with rig.daemon(count) as daemon, steady_load(daemon.address) as statuses:
        for _ in range(kills):
            victim = min(workers_of(daemon))
            os.kill(victim, signal.SIGKILL)
            seconds_until(is_replaced, "a new worker")
            time.sleep(_STEADY_SECONDS / count)
    passed, figures = no_call_lost(statuses)
    yield passed, f"--workers {count}, {kills} killed and replaced; {figures}"


def replica(rig: Rig) -> Iterator[Finding]:
    for _ in range(rig.scaled(_KILLS)):
        with ExitStack() as stack:
            replicas = [stack.enter_context(rig.daemon(workers=1)) for _ in range(3)]
            with steady_load([daemon.address for daemon in replicas]) as statuses:
                shares = [_calls_answered(daemon.address) for daemon in replicas]
                for pid in replicas[0].process.pid, *workers_of(replicas[0]):
                    os.kill(pid, signal.SIGKILL)
                time.sleep(2)
        passed, figures = no_call_lost(statuses)
        yield passed and all(shares), f"one of three killed after {shares} calls; {figures}"


def _calls_answered(address: str) -> int:
    with apikin.Client(address) as client:
        return sum(row.count for row in client.metrics().latencies if row.method == "Recommend")
