"""Runs a command to its end, and measures its time and memory."""

import subprocess
import threading
import time
from pathlib import Path
from typing import NamedTuple

from apikin_server.child import APIKIN
from benchmarks.floor import process_tree_memory

_SAMPLE_SECONDS = 0.15  # sampling more often would slow the measured command


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak: all processes' private memory, and mapped files once


def measure(*command: str | Path) -> Cost:
    samples, ended = [0.0], threading.Event()

    def watch(pid: int) -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            if tree := process_tree_memory(pid):
                samples.append(sum(p.private for p in tree) + max(p.mapped for p in tree))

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
    return measure(*APIKIN, "build", catalogue, "--index", index, "--encoder", "none", *options)
