"""Runs the real `apikin` command, and real daemons on loopback."""

import subprocess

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
