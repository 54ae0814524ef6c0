"""Runs a command to its end, and measures its time and memory."""

import subprocess
import threading
import time
from pathlib import Path
from typing import NamedTuple

from apikin_server.child import APIKIN
from benchmarks.floor import family_memory

_SAMPLE_SECONDS = 0.15  # each look takes time from the two cores


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak: all processes' private memory, and mapped files once


def measure(*command: str | Path) -> Cost:
    samples, ended = [0.0], threading.Event()

    def watch(pid: int) -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            if family := family_memory(pid):
                samples.append(sum(p.private for p in family) + max(p.mapped for p in family))

    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        threading.Thread(target=watch, args=[process.pid], daemon=True).start()
        output, _ = process.communicate()
    seconds = time.perf_counter() - started
    ended.set()
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{output.decode()}")
    return Cost(seconds, max(samples))


def build(catalogue: Path, index: Path, *options: str) -> Cost:
    return measure(*APIKIN, "build", catalogue, "--index", index, *options)
