"""A profile as the default strategy reads it: how fully each item meets the wishes."""

import numpy as np

from apikin_core.arrays import Floats, IntLists, Ints, Mask, greatest_places
from apikin_core.attributes.lookup import AttributeLookup
from apikin_core.attributes.profile import DECIMALS, Profile
from apikin_core.attributes.wish_kernels import add_distances, add_lower_bounds, least_rows
from apikin_core.store.layout import Attribute

_PROBED = 256  # items measured to learn how far the best lie
_ROUNDING = 1e-5  # the most by which a bound in single precision may be too high


class WishProfile(Profile):
    def one_way(self, rows: Ints) -> Floats:
        """The weighted mean distance from each wish to the item's nearest value."""
        return self._measure(rows)[0]

    def nearest(self, admitted: Mask | None, count: int) -> tuple[Ints, Floats]:
        """Exactly the `count` nearest by one-way distance, with the two-way one breaking ties.

        A cheap lower bound on every item leaves few whose distance must be computed.
        """
        size = len(self.parts[0].attribute.of_items)
        if (size if admitted is None else np.count_nonzero(admitted)) > 8 * (count + _PROBED):
            bounds = self._lower_bounds(size, admitted)
            probed = self.one_way(least_rows(bounds, count + _PROBED))
            threshold = float(np.partition(probed, count - 1)[count - 1])
            rows = (bounds <= threshold + _ROUNDING).nonzero()[0]
        else:
            rows = np.arange(size) if admitted is None else admitted.nonzero()[0]
        one_way, two_way = self._measure(rows)
        merits = -(one_way + two_way * 10.0 ** -(DECIMALS + 1))
        best = greatest_places(merits, count)
        best = best[one_way[best] < 1]
        best = best[(-merits[best]).argsort(kind="stable")]
        return rows[best], one_way[best]

    def _distances(self, lookup: AttributeLookup, attribute: Attribute, value: str) -> Floats:
        return lookup.wish_distances(attribute, value)

    def _measure(self, rows: Ints) -> tuple[Floats, Floats]:
        """The one-way and the two-way distances."""
        totals, rows = np.zeros((2, len(rows))), rows.astype(np.int64)
        for attribute, _, table, weight in self.parts:
            add_distances(totals, rows, table, weight, *_read_only(attribute.of_items))
        totals.round(DECIMALS, out=totals)
        return totals[0], totals[1]

    def _lower_bounds(self, size: int, admitted: Mask | None) -> Floats:
        """2 or more for an item that is not admitted."""
        bounds = np.zeros(size, np.float32) if admitted is None else ~admitted * np.float32(2)
        for attribute, _, table, weight in self.parts:
            add_lower_bounds(bounds, table, weight, *_read_only(attribute.holders))
        return bounds


def _read_only(lists: IntLists) -> tuple[Ints, Ints]:
    """Only some of an index's arrays are, and numba would compile a kernel for each mix."""
    starts, values = lists.starts.view(), lists.values.view()
    starts.flags.writeable = values.flags.writeable = False
    return starts, values
