"""A text that is exactly what some items are called."""

import numpy as np

from apikin_core.arrays import NO_ROWS, Floats, Ints, Mask, among, distinct
from apikin_core.names import name_key
from apikin_core.rank.signals import Signal
from apikin_core.search.admitted import only_admitted
from apikin_core.store.layout import Collection

_LONGEST_NAME = 2_000  # characters


class ExactName(Signal):
    def __init__(self, rows: Ints, best: int | None = None) -> None:
        """Ascending `rows` score 1, and `best` scores 1 more."""
        self._rows = rows
        self._best = best

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        rows = only_admitted(self._rows, admitted)[:count]
        if self._best is None:
            return rows
        return only_admitted(distinct(np.append(rows, self._best)), admitted)

    def scores(self, rows: Ints) -> Floats:
        scores = among(rows, self._rows)[1].astype(np.float32)
        if self._best is not None:
            scores += rows == self._best
        return scores


def by_name(collection: Collection, text: str) -> ExactName | None:
    """An id is exact for one item only, so it counts for more than a name."""
    if len(text) > _LONGEST_NAME:
        return None
    named = _named(collection, name_key(text))
    may_be_id = "#" in text or collection.level == "service"  # an operation's id has one
    row = collection.ids.find(text.strip()) if may_be_id else None
    if row is None:
        return ExactName(named) if len(named) else None
    return ExactName(distinct(np.append(named, row)), row)


def _named(collection: Collection, key: str) -> Ints:
    name = collection.names.find(key) if key else None
    return NO_ROWS if name is None else collection.named[name]
