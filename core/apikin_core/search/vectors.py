"""Nearest sentence vectors: k-means lists, then sign bits, then exact cosines."""

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, distinct, greatest, unit_length
from apikin_core.search.admitted import to_visit
from apikin_core.store.layout import SentenceVectors
from apikin_core.store.signs import sign_bits

_COMPARED = 30  # members of lists whose signs are compared, for each candidate wanted
_SHORTLISTED = 2  # and those whose cosine is then computed
_COMPARED_EXACTLY = 12  # up to this many admitted rows for each one wanted all get a cosine
_ROWS_AT_ONCE = 256  # as floats, this many vectors stay in the processor's cache


def nearest(stored: SentenceVectors, vectors: Floats, count: int, admitted: Mask | None) -> Ints:
    """About the `count` admitted rows nearest to any of `vectors`, ascending."""
    if admitted is not None and np.count_nonzero(admitted) <= _COMPARED_EXACTLY * count:
        rows = admitted.nonzero()[0]
        return greatest(rows, cosines(stored, vectors, rows).max(axis=0), count)
    lists = stored.lists
    nearest_lists = (-np.maximum.reduce(vectors @ stored.centroids.T)).argsort()
    budget = to_visit(_COMPARED * count, admitted)
    probed = lists.sizes().take(nearest_lists).cumsum().searchsorted(budget) + 1
    places = lists.positions(nearest_lists[:probed]).values
    if admitted is not None:
        places = places.compress(admitted.take(lists.values.take(places)))
    signs = stored.signs.take(places, axis=1)
    listed = max(_SHORTLISTED * count // len(vectors), count)
    shortlists = [
        greatest(places, np.add.reduce(np.bitwise_count(signs ^ other), dtype="f4"), listed)
        for other in ~sign_bits(unit_length(vectors), stored.centre)[:, :, None]
    ]
    rows = distinct(lists.values.take(np.concatenate(shortlists))).astype(np.intp)
    return greatest(rows, cosines(stored, vectors, rows).max(axis=0), count)


def cosines(stored: SentenceVectors, vectors: Floats, rows: Ints) -> Floats:
    """`vectors` × rows."""
    found = np.empty((len(vectors), len(rows)), np.float32)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        codes = stored.codes.take(rows[block], axis=0).astype(np.float32)
        found[:, block] = np.vecdot(codes, vectors[:, None])
    found *= stored.scales.take(rows)
    return found


def stored_vector(stored: SentenceVectors, row: int) -> Floats:
    vector: Floats = stored.codes[row] * stored.scales[row]
    return vector
