"""Writes an index beside its target, then publishes it with one rename.

Until that rename the previous index is untouched, whatever happens to the build.
"""

import fcntl
import glob
import itertools
import os
import secrets
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, SupportsBytes

import lmdb
import numpy as np

from apikin_core.catalog.model import Level
from apikin_core.errors import BuildError
from apikin_core.store import manifest
from apikin_core.store.layout import Index, Neighbours
from apikin_core.store.seal import append_seal
from apikin_core.store.spool import spooled

_MAP_BYTES = 1 << 40  # address space only: it costs no disk
_ROWS_PER_TRANSACTION = 20_000  # bounds the dirty pages that LMDB holds in memory


class Draft:
    """An unpublished index file."""

    def __init__(self, path: Path, spool: BinaryIO) -> None:
        self.path = path
        self._spool = spool
        self._numbers = itertools.count(1)  # of parts
        self._manifest = b""

    def set_aside(self, records: Sequence[SupportsBytes]) -> list[SupportsBytes]:
        """Stand-ins that take little memory, for the index that is given to `write`."""
        with _disk_errors(self.path.parent):
            return spooled(self._spool, records)

    def write(self, index: Index) -> None:
        """The draft then opens as an index, and holds no reference to this one."""
        self._write(partial(manifest.encode, index))
        self._spool.close()

    def add_neighbours(self, neighbours: dict[Level, Neighbours]) -> None:
        self._write(partial(manifest.amended, self._manifest, {"neighbours": neighbours}))

    def _write(self, encode: Callable[[manifest.Store], bytes]) -> None:
        with (
            _disk_errors(self.path.parent),
            lmdb.open(
                str(self.path), _MAP_BYTES, subdir=False, lock=False, sync=False, lib_version=0
            ) as environment,
        ):
            self._manifest = encode(partial(self._store, environment))
            with environment.begin(write=True) as transaction:
                transaction.put(manifest.MANIFEST_KEY, self._manifest)

    def _store(self, environment: lmdb.Environment, part: manifest.Part) -> bytes:
        prefix = next(self._numbers).to_bytes(4)
        if isinstance(part, np.ndarray):
            with environment.begin(write=True) as transaction:
                transaction.put(prefix, part.ravel().view(np.uint8).data, append=True)
            return prefix
        entries = ((prefix + key, value) for key, value in part.entries())
        while batch := list(itertools.islice(entries, _ROWS_PER_TRANSACTION)):
            with environment.begin(write=True) as transaction:
                transaction.cursor().putmulti(batch, append=True)
        return prefix


@contextmanager
def publishing(target: Path) -> Iterator[Draft]:
    """Yield a draft, and publish it as `target` if the block succeeds."""
    if target.is_dir():
        raise BuildError(f"{target} is a folder: give --index the name of a file")
    path = target.with_name(f".{target.name}.{secrets.token_hex(4)}.draft")
    with ExitStack() as cleanup:
        with _disk_errors(target.parent):
            target.parent.mkdir(parents=True, exist_ok=True)
            with _folder_lock(target.parent):
                _remove_abandoned_drafts(target)
                file = cleanup.enter_context(path.open("x+b", buffering=0))
                cleanup.callback(path.unlink, missing_ok=True)
                fcntl.flock(file, fcntl.LOCK_EX)  # says that this draft's build is alive
            spool = cleanup.enter_context(tempfile.TemporaryFile(buffering=0, dir=target.parent))
        yield Draft(path, spool)
        with _disk_errors(target.parent):
            _publish(file, path, target)


def _publish(file: BinaryIO, path: Path, target: Path) -> None:
    append_seal(file)
    os.fsync(file.fileno())
    with _folder_lock(target.parent) as folder:
        path.replace(target)
        os.fsync(folder)


def _remove_abandoned_drafts(target: Path) -> None:
    for path in target.parent.glob(f".{glob.escape(target.name)}.????????.draft"):
        with suppress(OSError), path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink()


@contextmanager
def _folder_lock(folder: Path) -> Iterator[int]:
    """Keeps another build from taking a draft that is not locked yet for an abandoned one."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def _disk_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, lmdb.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise BuildError(
            f"cannot write the index in {folder} ({cause}): check its free space and permissions"
        ) from None
