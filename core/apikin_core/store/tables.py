"""The parts of an index that live in LMDB's B-tree, so that no worker holds them in memory."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, SupportsBytes

_MAX_KEY_BYTES = 480  # LMDB allows 511, and the store adds a prefix


class Table(Protocol):
    def get(self, key: bytes, /) -> bytes | None: ...


class NewTable(dict[bytes, bytes]):
    """A table that has not been written yet."""

    def entries(self) -> Iterator[tuple[bytes, bytes]]:
        """In the order of keys."""
        return ((key, self[key]) for key in sorted(self))


class NewRecords:
    """A table of records that has not been written yet. They need not be in memory."""

    def __init__(self, records: Sequence[SupportsBytes]) -> None:
        self._records = records

    def get(self, key: bytes, /) -> bytes | None:
        return bytes(self._records[int.from_bytes(key)])

    def entries(self) -> Iterator[tuple[bytes, bytes]]:
        return ((_number(row), bytes(record)) for row, record in enumerate(self._records))


@dataclass(frozen=True, slots=True)
class Lookup:
    """From a name to its number."""

    table: Table

    @classmethod
    def of(cls, names: Iterable[str]) -> "Lookup":
        """Numbers the names from 0."""
        return cls(NewTable((_key(name), _number(n)) for n, name in enumerate(names)))

    def find(self, name: str) -> int | None:
        value = self.table.get(_key(name))
        return None if value is None else int.from_bytes(value)


@dataclass(frozen=True, slots=True)
class Records:
    """From a row to its bytes."""

    table: Table

    @classmethod
    def of(cls, records: Sequence[SupportsBytes]) -> "Records":
        return cls(NewRecords(records))

    def __getitem__(self, row: int) -> bytes:
        record = self.table.get(_number(row))
        if record is None:
            raise IndexError(row)
        return record


def _number(number: int) -> bytes:
    return number.to_bytes(4)  # big-endian, so that keys sort as numbers do


def _key(name: str) -> bytes:
    key = name.encode(errors="surrogatepass")
    return key if len(key) <= _MAX_KEY_BYTES else b"\xff" + hashlib.sha256(key).digest()
