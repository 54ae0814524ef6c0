"""Writes an index beside its target, then publishes it with one rename.

Until that rename the previous index is untouched, whatever happens to the build.
"""

import fcntl
import glob
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import lmdb
import numpy as np

from apikin_core.errors import BuildError
from apikin_core.store import manifest
from apikin_core.store.layout import Index
from apikin_core.store.seal import append_seal

_MAP_BYTES = 1 << 40  # address space only: it costs no disk
_ROWS_PER_TRANSACTION = 50_000  # bounds the dirty pages that LMDB holds in memory


class Draft:
    """An unpublished index file. `write` may be called again with an index that has more."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._written: dict[int, tuple[bytes, manifest.Part]] = {}

    def write(self, index: Index) -> None:
        with (
            _disk_errors(self.path.parent),
            lmdb.open(
                str(self.path), _MAP_BYTES, subdir=False, lock=False, sync=False, lib_version=0
            ) as environment,
        ):
            encoded = manifest.encode(index, lambda part: self._store(environment, part))
            with environment.begin(write=True) as transaction:
                transaction.put(manifest.MANIFEST_KEY, encoded)

    def _store(self, environment: lmdb.Environment, part: manifest.Part) -> bytes:
        if id(part) in self._written:
            return self._written[id(part)][0]
        prefix = (len(self._written) + 1).to_bytes(4)
        self._written[id(part)] = prefix, part  # holding the part keeps its id its own
        if isinstance(part, np.ndarray):
            with environment.begin(write=True) as transaction:
                transaction.put(prefix, part.ravel().view(np.uint8).data, append=True)
            return prefix
        keys = sorted(part)
        for start in range(0, len(keys), _ROWS_PER_TRANSACTION):
            batch = keys[start : start + _ROWS_PER_TRANSACTION]
            with environment.begin(write=True) as transaction:
                transaction.cursor().putmulti([(prefix + k, part[k]) for k in batch], append=True)
        return prefix


@contextmanager
def publishing(target: Path) -> Iterator[Draft]:
    """Yield a draft, and publish it as `target` if the block succeeds."""
    if target.is_dir():
        raise BuildError(f"{target} is a folder: give --index the name of a file")
    path = target.with_name(f".{target.name}.{secrets.token_hex(4)}.draft")
    with _disk_errors(target.parent):
        target.parent.mkdir(parents=True, exist_ok=True)
        with _folder_lock(target.parent):
            _remove_abandoned_drafts(target)
            file = path.open("x+b", buffering=0)
            fcntl.flock(file, fcntl.LOCK_EX)  # says that this draft's build is alive
    try:
        yield Draft(path)
        with _disk_errors(target.parent):
            _publish(file, path, target)
    finally:
        path.unlink(missing_ok=True)
        file.close()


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
