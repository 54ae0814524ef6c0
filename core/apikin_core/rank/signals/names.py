"""A text that is exactly what some items are called."""

import numpy as np

from apikin_core.arrays import NO_ROWS, Floats, Ints, Mask, distinct
from apikin_core.store.layout import Collection
from apikin_core.text.analyzer import Token, name_key, phrase_key

_LONGEST_NAME = 2_000  # characters


class Called:
    def __init__(self, size: int, *ranks: Ints) -> None:
        """Rows of the last of `ranks` score 1, and those of earlier ones evenly less."""
        self._rows = np.concatenate(ranks[::-1], dtype=np.intp)
        self._step = np.float32(1 / len(ranks))
        self._marks = np.zeros(size, np.uint8)
        for rank, rows in enumerate(ranks, 1):
            self._marks[rows] = rank

    def candidates(self, count: int, admitted: Mask) -> Ints:
        return distinct(self._rows[admitted.take(self._rows)][: count + 1])

    def scores(self, rows: Ints) -> Floats:
        return self._marks.take(rows) * self._step


def by_name(collection: Collection, text: str) -> Called | None:
    """An id is exact for one item only, so it counts for more than a name."""
    if len(text) > _LONGEST_NAME:
        return None
    named, row = _named(collection, name_key(text)), collection.ids.find(text.strip())
    if row is None:
        return Called(collection.size, named, NO_ROWS) if len(named) else None
    return Called(collection.size, named, np.array([row]))


def by_title(collection: Collection, typed: list[Token]) -> Called | None:
    """Items whose summary, or else name, has the text's terms and no others, in its order."""
    titled = _named(collection, phrase_key(typed))
    return Called(collection.size, titled) if len(titled) else None


def _named(collection: Collection, key: str) -> Ints:
    name = collection.names.find(key) if key else None
    return NO_ROWS if name is None else collection.named[name]
