"""The parts of an index that live in LMDB's B-tree, so that no worker holds them in memory."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

_MAX_KEY_BYTES = 480  # LMDB allows 511, and the store adds a prefix


class Table(Protocol):
    def get(self, key: bytes, /) -> bytes | None: ...


class NewTable(dict[bytes, bytes]):
    """A table that has not been written yet."""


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
    def of(cls, records: Iterable[bytes]) -> "Records":
        return cls(NewTable((_number(row), record) for row, record in enumerate(records)))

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
