"""A text that is exactly an item's id or name."""

import numpy as np

from apikin_core.arrays import NO_ROWS, Floats, Ints, Mask, distinct
from apikin_core.store.layout import Collection
from apikin_core.text.analyzer import name_key

_LONGEST_NAME = 2_000  # characters


class Names:
    def __init__(self, size: int, by_name: Ints, by_id: list[int]) -> None:
        self._rows = np.concatenate([by_id, by_name], dtype=np.intp, casting="unsafe")
        self._marks = np.zeros(size, np.uint8)
        self._marks[by_name] = 1
        self._marks[by_id] = 2  # an id is exact for one item only, so it counts for more

    @classmethod
    def find(cls, collection: Collection, text: str) -> "Names | None":
        if len(text) > _LONGEST_NAME:
            return None
        name, row = collection.names.find(name_key(text)), collection.ids.find(text.strip())
        if name is None and row is None:
            return None
        by_name = NO_ROWS if name is None else collection.named[name]
        return cls(collection.size, by_name, [] if row is None else [row])

    def candidates(self, count: int, admitted: Mask) -> Ints:
        return distinct(self._rows[admitted.take(self._rows)][: count + 1])

    def scores(self, rows: Ints) -> Floats:
        return self._marks.take(rows) * np.float32(0.5)
