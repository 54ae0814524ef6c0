"""DAMASK's set distance from many items to many centroids, in bounded memory."""

import numpy as np

from apikin_core.arrays import Floats, IntLists, Ints, compacted, inverted
from apikin_core.attributes.distance import CELLS_AT_ONCE, value_distances
from apikin_core.compiled import kernel
from apikin_core.store.layout import Attribute, Taxonomy


def add_distances(
    totals: Floats, taxonomy: Taxonomy, attribute: Attribute, items: IntLists, centroids: IntLists
) -> None:
    """Adds one attribute's distances to `totals`, which is items × centroids."""
    if attribute.kind == "categorical":
        holders = inverted(centroids, len(attribute.values))
        sizes = centroids.sizes().astype(np.float32)
        _add_by_overlap(totals, items.starts, items.values, holders.starts, holders.values, sizes)
        return
    (held, sets), (wanted, centres) = compacted(items), compacted(centroids)
    if len(held) * max(len(wanted), len(centroids)) > CELLS_AT_ONCE and len(items) > 1:
        for half in np.array_split(np.arange(len(items)), 2):
            part = totals[half[0] : half[-1] + 1]
            add_distances(part, taxonomy, attribute, items.take(half), centroids)
        return
    table = np.ascontiguousarray(value_distances(taxonomy, attribute, wanted, held).T)
    _add_by_table(totals, table, sets.starts, sets.values, centres.starts, centres.values)


@kernel
def _add_by_overlap(
    totals: Floats, starts: Ints, values: Ints, holder_starts: Ints, holders: Ints, sizes: Floats
) -> None:
    """Where two values are at 0 or 1, the distance is 1 − 2 |A ∩ B| / (|A| + |B|): no table."""
    for item in range(len(totals)):
        total, size = totals[item], starts[item + 1] - starts[item]
        for centroid in range(len(total)):
            total[centroid] += 1
        for value in values[starts[item] : starts[item + 1]]:
            for centroid in holders[holder_starts[value] : holder_starts[value + 1]]:
                total[centroid] -= 2 / (size + sizes[centroid])


@kernel
def _add_by_table(
    totals: Floats, table: Floats, starts: Ints, values: Ints, centre_starts: Ints, centres: Ints
) -> None:
    """`table` is the items' values × the centroids' values."""
    count, width = totals.shape[1], table.shape[1]
    nearest = np.empty((len(table), count), np.float32)
    for value in range(len(table)):
        for centroid in range(count):
            found = np.float32(1)
            for place in range(centre_starts[centroid], centre_starts[centroid + 1]):
                found = min(found, table[value, centres[place]])
            nearest[value, centroid] = found
    least, sums = np.empty(width, np.float32), np.empty(count, np.float32)
    for item in range(len(totals)):
        least[:], sums[:] = 1, 0
        for value in values[starts[item] : starts[item + 1]]:
            for column in range(width):
                least[column] = min(least[column], table[value, column])
            for centroid in range(count):
                sums[centroid] += nearest[value, centroid]
        size = starts[item + 1] - starts[item]
        for centroid in range(count):
            first, end = centre_starts[centroid], centre_starts[centroid + 1]
            total = sums[centroid]
            for place in range(first, end):
                total += least[centres[place]]
            totals[item, centroid] += total / (size + end - first)
