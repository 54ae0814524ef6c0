"""What the checks share: daemons, steady load, and the wording of findings."""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import apikin
from apikin_server.child import APIKIN, Daemon, launched, serve_command

Finding = tuple[bool, str]
"""Whether a condition held, and the figures that show it."""

TEXT = "find a weather forecast for a city"  # unlike an id, it is a valid query of any index
CONNECTIONS = 8  # the chance that all reach the same one of two workers is 1 in 128
_CALLERS = 4
_TIMEOUT_SECONDS = 30


def build_sample(index: Path) -> Path:
    subprocess.run(
        [*APIKIN, "build", "--sample", "--encoder=none", "--index", index],
        check=True,
        capture_output=True,
    )
    return index


@dataclass(frozen=True)
class Rig:
    folder: Path
    index: Path
    other_index: Path  # of another generation
    scale: float

    @property
    def served(self) -> Path:
        return self.folder / "served.lmdb"

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    @contextmanager
    def daemon(self, workers: int) -> Iterator[Daemon]:
        """Serves a fresh copy of the index, at `served`."""
        self.publish(self.index)
        command = serve_command(self.served, "--workers", str(workers))
        log = self.folder / "log"
        try:
            with log.open("w") as stderr, launched(*command, stderr=stderr) as daemon:
                yield daemon
        except BaseException:
            print(log.read_text()[-2_000:], file=sys.stderr)
            raise

    def publish(self, index: Path) -> None:
        shutil.copyfile(index, self.folder / "next.lmdb").replace(self.served)

    def logged(self, message: str) -> int:
        """How often the daemon has logged this message."""
        return (self.folder / "log").read_text().count(json.dumps(message))


@contextmanager
def steady_load(address: str | list[str]) -> Iterator[Counter[str]]:
    """Makes unary calls throughout the block. The statuses are filled in when it ends."""

    def call_until_stopped() -> Counter[str]:
        seen: Counter[str] = Counter()
        while not stopped.is_set():
            try:
                seen["OK" if client.recommend(text=TEXT).generation else "empty"] += 1
            except apikin.Error as error:
                seen[error.code.name] += 1
        return seen

    statuses: Counter[str] = Counter()
    stopped = Event()
    client = apikin.Client(address, connections=CONNECTIONS, timeout=10)
    with client, ThreadPoolExecutor(_CALLERS) as pool:
        callers = [pool.submit(call_until_stopped) for _ in range(_CALLERS)]
        try:
            time.sleep(0.5)
            yield statuses
        finally:
            stopped.set()
        for caller in callers:
            statuses.update(caller.result())


def seconds_until(condition: Callable[[], object], what: str) -> float:
    started = time.monotonic()
    while not condition():
        if time.monotonic() - started > _TIMEOUT_SECONDS:
            raise SystemExit(f"  FAIL  waited {_TIMEOUT_SECONDS} s for {what}")
        time.sleep(0.02)
    return time.monotonic() - started


def listed(statuses: Counter[str]) -> str:
    return ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())


def no_call_lost(statuses: Counter[str]) -> Finding:
    return set(statuses) == {"OK"}, f"calls: {listed(statuses)}"
