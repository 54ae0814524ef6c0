"""Keeps records on disk from when they are read until the index is written."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, repeat
from typing import BinaryIO, SupportsBytes


@dataclass(slots=True)
class _Spooled:
    file: BinaryIO
    start: int
    size: int

    def __bytes__(self) -> bytes:
        return os.pread(self.file.fileno(), self.size, self.start)


def spooled(file: BinaryIO, records: Sequence[SupportsBytes]) -> list[SupportsBytes]:
    """Append the records to `file`, and return handles that are valid while it is open."""
    contents = list(map(bytes, records))
    sizes = list(map(len, contents))
    starts = accumulate(sizes, initial=file.tell())
    with open(file.fileno(), "wb", closefd=False) as buffered:
        buffered.write(b"".join(contents))
    return list(map(_Spooled, repeat(file), starts, sizes))
