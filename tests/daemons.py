"""Runs the real `apikin` command, and real daemons on loopback."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path

from apikin_server.child import APIKIN, launched, serve_command


def run_apikin(*arguments, **options):
    """Run the command to its end, and return the completed process with its output as text."""
    command = [*APIKIN, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def build_index(index, *arguments):
    """Run `apikin build` with these arguments, and return the index's path."""
    built = run_apikin("build", *arguments, "--index", index)
    assert built.returncode == 0, built.stderr
    return index


def running_daemon(index, *options, stderr=None):
    """Serve within a `with` block. The value has `.address`, `.http` (HOST:PORT) and `.process`."""
    return launched(*serve_command(index, *options), stderr=stderr)


def eventually(condition, seconds=30):
    """Wait until `condition()` is true, and return its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def child_pids(daemon, module="worker"):
    """The daemon's workers, or its checker. Linux only."""
    pid = daemon.process.pid
    found = []
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        with suppress(OSError):  # it has just ended
            if f"supervisor.{module}".encode() in Path(f"/proc/{child}/cmdline").read_bytes():
                found.append(int(child))
    return found
