"""What a daemon's processes hold, read from /proc."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from apikin_server.child import Daemon
from benchmarks.floor import private_megabytes
from benchmarks.soak.rig import Finding

_MOST_GROWTH = 0.05


class Footprint(NamedTuple):
    """Totals over the supervisor and its workers."""

    megabytes: float
    file_maps: int
    descriptors: int


def workers_of(daemon: Daemon) -> set[int]:
    found = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended
            parent = int((process / "stat").read_text().rpartition(")")[2].split()[1])
            if parent == daemon.process.pid and b".worker" in (process / "cmdline").read_bytes():
                found.add(int(process.name))
    return found


def footprint(daemon: Daemon) -> Footprint:
    pids = {daemon.process.pid, *workers_of(daemon)}
    maps = [line for pid in pids for line in Path(f"/proc/{pid}/maps").read_text().splitlines()]
    return Footprint(
        megabytes=sum(map(private_megabytes, pids)),
        file_maps=sum("/" in line for line in maps),
        descriptors=sum(len(list(Path(f"/proc/{pid}/fd").iterdir())) for pid in pids),
    )


def memory_is_flat(before: Footprint, after: Footprint) -> Finding:
    growth = after.megabytes / before.megabytes - 1
    figures = f"{before.megabytes:.1f} MB, then {after.megabytes:.1f} MB ({growth:+.1%})"
    return growth < _MOST_GROWTH, f"private memory: {figures}"


def no_worker_died(daemon: Daemon, at_start: set[int]) -> Finding:
    """The client's retries would hide a crash."""
    left = at_start & workers_of(daemon)
    return left == at_start != set(), f"workers still running: {len(left)} of {len(at_start)}"
