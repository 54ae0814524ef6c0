"""Runs a command to its end, and measures its time and memory."""

import shutil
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


def build_command(catalogue: Path, index: Path, encoder: str) -> tuple[str | Path, ...]:
    return *APIKIN, "build", catalogue, "--index", index, "--encoder", encoder


def first_build(catalogue: Path, index: Path, encoder: str) -> Cost:
    """Empties the index's folder first, since a build onto an index would reuse it."""
    shutil.rmtree(index.parent, ignore_errors=True)
    index.parent.mkdir()
    return measure(*build_command(catalogue, index, encoder))
