"""The DAMASK distances, vectorised. Profiles, clustering and signatures all use these.

A *table* holds the distance from each of some wanted values (rows) to each of an attribute's
values (columns). An item without the attribute holds the value 0, "nothing", which is at distance
1 from every other. So no set is ever empty, and the rules for empty values need no code.
"""

import numpy as np

from apikin_core.arrays import Floats, IntLists, Ints, grouped, strongest_first
from apikin_core.compiled import kernel
from apikin_core.store.layout import Attribute, Taxonomy

CELLS_AT_ONCE = 1 << 21  # of a temporary table
MAX_VALUES_COMPARED = 128  # of one attribute, where an item is clustered or seeds are a profile
_CONCEPTS_AT_ONCE = 128


def concept_distances(taxonomy: Taxonomy, wanted: Ints, held: Ints) -> Floats:
    """log2(1 + r), where r is the share of two concepts' superconcepts that they do not share."""
    if len(wanted) > _CONCEPTS_AT_ONCE:  # `marks` grows with the square of their number
        blocks = np.array_split(wanted, len(wanted) // _CONCEPTS_AT_ONCE + 1)
        return np.concatenate([concept_distances(taxonomy, block, held) for block in blocks])
    above_wanted, above_held = taxonomy.ancestors.take(wanted), taxonomy.ancestors.take(held)
    # Only the ancestors of wanted concepts get a place of their own.
    column = np.zeros(len(taxonomy.ancestors), np.int32)
    column[above_wanted.values] = np.arange(1, len(above_wanted.values) + 1)
    marks = np.zeros((len(above_wanted.values) + 1, len(wanted)), np.float32)
    marks[column.take(above_wanted.values), above_wanted.owners()] = 1
    sizes = above_wanted.sizes().astype(np.float32)
    ratios = _one_plus_r(marks, sizes, above_held.starts, column.take(above_held.values))
    distances: Floats = np.log2(ratios, out=ratios).T
    return distances


@kernel
def _one_plus_r(marks: Floats, sizes: Floats, starts: Ints, ancestors: Ints) -> Floats:
    """Held × wanted concepts. `marks` is ancestors × wanted concepts, and its row 0 is empty."""
    ratios = np.zeros((len(starts) - 1, len(sizes)), np.float32)
    for held in range(len(ratios)):
        row, size = ratios[held], np.float32(starts[held + 1] - starts[held])
        for ancestor in ancestors[starts[held] : starts[held + 1]]:
            if ancestor > 0:
                for wanted in range(len(sizes)):
                    row[wanted] += marks[ancestor, wanted]
        for wanted in range(len(sizes)):
            shared = row[wanted]
            row[wanted] = np.float32(2) - shared / (sizes[wanted] + size - shared)
    return ratios


def meaning_distances(taxonomy: Taxonomy, wanted: IntLists, held: IntLists) -> Floats:
    """Between values that may each name several concepts: the least distance counts."""
    table = concept_distances(taxonomy, wanted.values, held.values)
    if len(held.values) > len(held):
        table = np.minimum.reduceat(table, held.starts[:-1], axis=1)
    if len(wanted.values) > len(wanted):
        table = np.minimum.reduceat(table, wanted.starts[:-1], axis=0)
    return table


def number_distances(attribute: Attribute, wanted: Floats, held: Floats) -> Floats:
    """The difference as a share of the attribute's range. "Nothing" is NaN."""
    spread = attribute.numbers[-1] - attribute.numbers[1:2].sum() or 1.0
    table = np.fmin(np.abs(wanted[:, None] - held) / spread, 1).astype(np.float32)
    table[np.ix_(np.isnan(wanted), np.isnan(held))] = 0
    return table


def value_distances(taxonomy: Taxonomy, attribute: Attribute, wanted: Ints, held: Ints) -> Floats:
    """The table between two lists of an attribute's own values."""
    if attribute.kind == "semantic":
        meanings = attribute.concepts
        return meaning_distances(taxonomy, meanings.take(wanted), meanings.take(held))
    if attribute.kind == "numeric":
        return number_distances(attribute, attribute.numbers[wanted], attribute.numbers[held])
    return np.not_equal.outer(wanted, held).astype(np.float32)


def least_distances(table: Floats, held: IntLists) -> Floats:
    """Wanted values × items: how near each item comes to each wanted value."""
    return fold(np.minimum, table, held)


def set_distances(table: Floats, held: IntLists) -> Floats:
    """1 × items: the mean of each value's least distance to the other set, both ways."""
    onward = np.add.reduce(least_distances(table, held))
    nearest: Floats = table.min(axis=0, keepdims=True)
    back = fold(np.add, nearest, held)
    distances: Floats = (onward + back) / (len(table) + held.sizes())
    return distances


def fold(operation: np.ufunc, table: Floats, lists: IntLists) -> Floats:
    """Rows × lists: for each list, the operation over the columns that it names."""
    if len(table) * len(lists.values) > CELLS_AT_ONCE and len(table) > 1:
        return np.concatenate([fold(operation, half, lists) for half in np.array_split(table, 2)])
    return operation.reduceat(table.take(lists.values, axis=1), lists.starts[:-1], axis=1)


def commonest_values(
    attribute: Attribute, held: IntLists, count: int = MAX_VALUES_COMPARED
) -> IntLists:
    """Each list of more than `count` values is cut to those that the most items hold."""
    if held.sizes().max(initial=0) <= count:
        return held
    holders = attribute.holders.sizes().astype(np.float32)
    kept, owners, _ = strongest_first(held, holders[held.values], count)
    return grouped(owners, held.values[kept], len(held))
