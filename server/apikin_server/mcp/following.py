"""An index in this process that keeps up with its file, since a host runs for days."""

import logging
from pathlib import Path
from typing import NamedTuple

import apikin

_log = logging.getLogger(__name__)


class _Version(NamedTuple):
    file: tuple[int, int]
    size: int
    modified_ns: int


class FollowedIndex:
    def __init__(self, path: Path, opened: apikin.LocalIndex) -> None:
        self._path = path
        self._index: apikin.LocalIndex | None = opened
        self._mapped = self._tried = self._version()

    def current(self) -> apikin.LocalIndex:
        """The newest build that could be opened. Looking costs one `stat`."""
        now = self._version()
        if self._index and (now is None or now == self._tried):
            return self._index
        self._tried = now
        if self._index and now and self._mapped and now.file == self._mapped.file:
            self._index.close()  # it was written over in place, so its map is no longer safe
            self._index = None
        try:
            opened = apikin.open(self._path)
        except apikin.Error as error:
            if self._index is None:
                raise
            _log.warning("keeping the previous index: %s", error)
            return self._index
        if self._index:
            self._index.close()
        self._index, self._mapped = opened, now
        return opened

    def _version(self) -> _Version | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return _Version((status.st_dev, status.st_ino), status.st_size, status.st_mtime_ns)
