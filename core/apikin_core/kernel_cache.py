"""Where compiled kernels are kept, and how processes share the work of compiling them."""

import fcntl
import hashlib
import logging
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

# Kernels, and the constants that are compiled into them
_SOURCES = (
    "compiled.py",
    "attributes/*.py",
    "rank/**/*.py",
    "search/*.py",
    "text/*.py",
    "text/*.txt",
)
_UNUSED_SECONDS = 30 * 86_400  # after which another version's folder is removed
_ANNOUNCED_SECONDS = 600
_POLL_SECONDS = 0.01
_QUIET_SECONDS = 3.0  # a longer wait is for a process that compiles, not one that loads
_PATIENCE_SECONDS = 120.0  # the other process may be suspended

_log = logging.getLogger(__name__)


@cache
def folder() -> Path | None:
    """It is named after the sources, since numba would miss a change in a callee or a constant."""
    package, digest = Path(__file__).parent, hashlib.sha256()
    for source in sorted(each for pattern in _SOURCES for each in package.glob(pattern)):
        digest.update(source.read_bytes())
    with suppress(OSError):
        for root in _roots():
            with suppress(OSError):
                (found := root / digest.hexdigest()[:16]).mkdir(parents=True, exist_ok=True)
                tempfile.TemporaryFile(dir=found).close()
                _remove_unused(found)
                return found
    return None


def _remove_unused(used: Path) -> None:
    with suppress(OSError):
        os.utime(used)
        for other in used.parent.glob("[0-9a-f]" * len(used.name)):
            if time.time() - other.stat().st_mtime > _UNUSED_SECONDS and any(other.glob("*.lock")):
                shutil.rmtree(other)


@contextmanager
def turn(kernel: str) -> Iterator[None]:
    """Wait while another process compiles the kernel, so that this one can load it instead."""
    with ExitStack() as stack:
        if kept := folder():
            with suppress(OSError):  # without a lock, both compile
                _lock(stack.enter_context((kept / f"{kernel}.lock").open("ab")).fileno())
        yield


@cache
def announce_compiling() -> None:
    """Once for all processes of a command, which share a process group."""
    if (kept := folder()) is None:
        _log.warning("Compiling the ranker. To do so only once, set NUMBA_CACHE_DIR to a folder.")
        return
    with suppress(OSError):
        period = int(time.time() // _ANNOUNCED_SECONDS)  # a container reuses its process numbers
        (kept / f"{os.getpgrp()}-{period}.announced").touch(exist_ok=False)
        _log.warning("Compiling the ranker's parts that are new to this machine. Each is kept.")


def _roots() -> Iterator[Path]:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    yield Path(os.environ.get("NUMBA_CACHE_DIR") or Path(home, "apikin", "kernels"))
    temporary = Path(tempfile.gettempdir(), f"apikin-kernels-{os.getuid()}")
    temporary.mkdir(0o700, exist_ok=True)
    found = temporary.lstat()
    # What is loaded from there is run, so nobody else may have written it.
    if stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077:
        yield temporary


def _lock(descriptor: int) -> None:
    began = time.monotonic()
    while (waited := time.monotonic() - began) < _PATIENCE_SECONDS:
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        if waited > _QUIET_SECONDS:
            announce_compiling()
        time.sleep(_POLL_SECONDS)
