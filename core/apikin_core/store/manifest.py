"""The manifest: the layout's structures as msgpack, with references to arrays and tables.

Every array and table has a number, which is the prefix of its keys in LMDB's one database.
"""

import dataclasses
from collections.abc import Callable
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from apikin_core import arrays
from apikin_core.store import layout, packed, tables

MANIFEST_KEY = b"\0\0\0\0manifest"  # parts are numbered from 1

_ARRAY, _TABLE, _STRUCTURE = 1, 2, 3  # msgpack extension types

# Only these classes can be made from a file.
_STRUCTURES: dict[str, type] = {
    name: value
    for module in (arrays, layout, packed, tables)
    for name, value in vars(module).items()
    if isinstance(value, type) and dataclasses.is_dataclass(value)
}

Part = NDArray[Any] | tables.NewTable


def encode(index: layout.Index, store: Callable[[Part], bytes]) -> bytes:
    """`store` writes an array or a table, and returns its key prefix."""

    def pack(value: object) -> bytes:
        manifest: bytes = msgpack.packb(value, default=extension, strict_types=True)
        return manifest

    def extension(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return msgpack.ExtType(_ARRAY, pack([store(value), value.dtype.str, value.shape]))
        if isinstance(value, tables.NewTable):
            return msgpack.ExtType(_TABLE, pack(store(value)))
        if isinstance(value, tuple):
            return list(value)
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return msgpack.ExtType(_STRUCTURE, pack([type(value).__name__, fields]))

    return pack(index)


def decode(
    manifest: bytes,
    array: Callable[[bytes, str, list[int]], NDArray[Any]],
    table: Callable[[bytes], tables.Table],
) -> layout.Index:
    """`array` and `table` fetch a part by its key prefix."""

    def extension(code: int, data: bytes) -> Any:
        content = msgpack.unpackb(data, ext_hook=extension)
        if code == _ARRAY:
            return array(*content)
        if code == _TABLE:
            return table(content)
        name, fields = content
        return _STRUCTURES[name](**fields)

    index: layout.Index = msgpack.unpackb(manifest, ext_hook=extension)
    return index
