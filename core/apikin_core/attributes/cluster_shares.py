"""Which clusters to search for a profile: those whose best member is expected to be nearest.

A centroid leaves out the values that few members hold, and those are what a specific profile asks
for. So a cluster is described by the share of its members that hold each value.
"""

from collections.abc import Iterable

import numpy as np

from apikin_core.arrays import Floats, Ints, offsets
from apikin_core.compiled import kernel
from apikin_core.store.layout import Attribute, Clusters


class ClusterShares:
    """One attribute's shares. There is at most one for each value that an item holds."""

    def __init__(self, clusters: Clusters, attribute: Attribute) -> None:
        members, holders = clusters.members, attribute.holders
        labels = np.empty(len(members.values), np.int64)
        labels[members.values] = members.owners()
        cells = holders.owners().astype(np.int64) << 32 | labels[holders.values]
        cells, counts = np.unique(cells, return_counts=True)
        self._starts = offsets(np.bincount(cells >> 32, minlength=len(holders)))  # by value
        self._clusters = cells.astype(np.int32)
        self._shares = (counts / members.sizes()[self._clusters]).astype(np.float32)
        # For each cluster, how many values a member holds on average.
        self._held = np.bincount(self._clusters, self._shares).astype(np.float64)

    def moments(self, table: Floats) -> tuple[Floats, Floats]:
        """For each cluster, the estimated mean and variance of its members' set distances.

        `table` is wishes × values. Members are taken to hold their values independently.
        """
        shares = self._starts, self._clusters, self._shares
        onward, variance = np.zeros((2, len(self._held)))
        for distances in table.astype(np.float32, copy=False):
            near = np.flatnonzero(distances < 1)
            near = near[distances[near].argsort()]
            mean, square = _least_distance(near, distances[near], *shares, self._held)
            onward += mean
            variance += square - mean**2
        back, spread = _held_distances(table.min(axis=0).astype(np.float32), *shares, len(onward))
        count = len(table) + self._held
        mean = (onward + back) / count
        # Holding a value moves a member's distance by (its own distance − mean) / count.
        variance += spread[2] - 2 * mean * spread[1] + mean**2 * spread[0]
        return mean, np.maximum(variance, 0) / count**2


def expected_least(sizes: Ints, parts: Iterable[tuple[float, Floats, Floats]]) -> Floats:
    """Each cluster's expected least distance, from each attribute's weight, means and variances.

    The least of n normal draws lies about √(2 ln n) standard deviations below their mean.
    """
    mean, variance = np.zeros((2, len(sizes)))
    for weight, means, variances in parts:
        mean += weight * means
        variance += weight**2 * variances
    least: Floats = mean - np.sqrt(2 * np.log(sizes) * variance)
    return least


@kernel
def _least_distance(
    near: Ints, distances: Floats, starts: Ints, clusters: Ints, shares: Floats, held: Floats
) -> tuple[Floats, Floats]:
    """The mean and mean square of a wish's least distance. `near` is values, the nearest first."""
    count = len(held)
    mean, square, unmet = np.zeros(count), np.zeros(count), np.ones(count)
    left = held.copy()  # the shares of the values not yet passed
    for rank in range(len(near)):
        for place in range(starts[near[rank]], starts[near[rank] + 1]):
            cluster, share = clusters[place], shares[place]
            # A member without the nearer values has its own among those left. This is exact
            # where each member holds one value.
            met = unmet[cluster] * min(share * held[cluster] / max(left[cluster], 1e-9), 1.0)
            mean[cluster] += met * distances[rank]
            square[cluster] += met * distances[rank] ** 2
            unmet[cluster] -= met
            left[cluster] -= share
    for cluster in range(count):  # the others are at 1
        mean[cluster] += unmet[cluster]
        square[cluster] += unmet[cluster]
    return mean, square


@kernel
def _held_distances(
    distances: Floats, starts: Ints, clusters: Ints, shares: Floats, count: int
) -> tuple[Floats, Floats]:
    """For each cluster, Σ s·d over values, and Σ s(1 − s)·dᵏ for k = 0, 1, 2. s is the share."""
    total, spread = np.zeros(count), np.zeros((3, count))
    for value in range(len(distances)):
        distance = distances[value]
        for place in range(starts[value], starts[value + 1]):
            cluster, share = clusters[place], shares[place]
            variance = share * (1 - share)
            total[cluster] += share * distance
            spread[0, cluster] += variance
            spread[1, cluster] += variance * distance
            spread[2, cluster] += variance * distance**2
    return total, spread
