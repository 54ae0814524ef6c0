"""Sets of rows as bits, and the best of many scored rows, for use inside kernels."""

import numpy as np
from numpy.typing import NDArray

from apikin_core.arrays import Ints, Mask
from apikin_core.compiled import kernel, subkernel

RowSet = NDArray[np.uint64]  # a word for each block of rows
BLOCK = 64  # rows

EVERY_ROW: Mask = np.empty(0, np.bool_)  # as a kernel's mask of admitted rows

_LAST_ROW = (1 << 32) - 1


@kernel
def no_rows(size: int) -> RowSet:
    return np.zeros((size + BLOCK - 1) // BLOCK, np.uint64)


@subkernel
def row_bit(row: int) -> np.uint64:
    return np.uint64(1) << np.uint64(row % BLOCK)


@subkernel
def bit_count(word: np.uint64) -> int:
    """The compiler turns this into one instruction."""
    word -= word >> np.uint64(1) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + (word >> np.uint64(2) & pairs)
    word = word + (word >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64(word * np.uint64(0x0101010101010101) >> np.uint64(56))  # type: ignore[return-value]


@kernel
def listed(rows: RowSet) -> Ints:
    """In ascending order."""
    count = 0
    for block in range(len(rows)):
        count += bit_count(rows[block])
    found, count = np.empty(count, np.int64), 0
    for block in range(len(rows)):
        word = rows[block]
        while word:
            rest = word & word - np.uint64(1)
            found[count] = block * BLOCK + bit_count((word ^ rest) - np.uint64(1))
            word, count = rest, count + 1
    return found


@subkernel
def rank_key(score: int | np.int64, row: int) -> int:
    """Greater for a higher score, and then for an earlier row. `score` has at most 31 bits."""
    return (int(score) << 32) + _LAST_ROW - row


@subkernel
def row_of_key(key: int) -> int:
    return _LAST_ROW - (key & _LAST_ROW)


@subkernel
def keep_greatest(keys: Ints, size: int, count: int) -> int:
    """Moves the `count` greatest of the first `size` keys to the front, and returns their least.

    This is Hoare's selection, with a partition that has no branch to mispredict.
    """
    low, high = 0, size - 1
    while low < high:
        middle = (low + high) // 2
        pivot, keys[middle], end = keys[middle], keys[high], low
        for place in range(low, high):
            key = keys[place]
            keys[place], keys[end] = keys[end], key
            end += key > pivot
        keys[high], keys[end] = keys[end], pivot
        if end == count - 1:
            break
        low, high = (end + 1, high) if end < count - 1 else (low, end - 1)
    return keys[count - 1]  # type: ignore[no-any-return]


@subkernel
def add_greatest(rows: RowSet, keys: Ints, size: int, count: int) -> None:
    """Adds the rows of the `count` greatest among the first `size` of `rank_key`'s keys."""
    if size > count:
        keep_greatest(keys, size, count)
    for place in range(min(size, count)):
        row = row_of_key(keys[place])
        rows[row // BLOCK] |= row_bit(row)
