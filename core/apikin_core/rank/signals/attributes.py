"""Nearness by attributes: a profile's wishes, or the signature of a seed or a draft."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, distinct, greatest
from apikin_core.attributes.lookup import AttributeLookup
from apikin_core.attributes.values import SIGNATURE
from apikin_core.rank.profile import Profile, Wishes
from apikin_core.rank.signals import to_visit
from apikin_core.store.layout import Attribute

_VALUES_MATCHED = 16  # of each attribute: a large service has hundreds of inputs
_COMPARED = 8  # holders of near values looked at for each candidate wanted


class Nearness:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile

    @classmethod
    def of_items(
        cls, lookup: AttributeLookup, held: Mapping[str, Sequence[str]]
    ) -> "Nearness | None":
        """Inputs against inputs and outputs against outputs; failing those, other meanings."""
        names = [name for name in SIGNATURE if held.get(name)] or [n for n in held if held[n]]
        parts = []
        for name in names:
            attribute = lookup.attribute(name)
            wanted = list(dict.fromkeys(held[name]))[:_VALUES_MATCHED]
            table = np.array(list(_distances(lookup, attribute, wanted)))
            parts.append(Wishes(attribute, wanted, table, 1.0))
        return cls(Profile(parts)) if parts else None

    def candidates(self, count: int, admitted: Mask) -> Ints:
        """The holders of the nearest values, so that the work does not grow with the catalogue."""
        found = []
        for attribute, _, table, _ in self.profile.parts:
            nearest = table.min(axis=0)
            values = (nearest < 1).nonzero()[0]
            values = values[nearest[values].argsort(kind="stable")]
            reached = attribute.holders.sizes()[values].cumsum()
            budget = to_visit(_COMPARED * count, admitted)
            rows: Ints = attribute.holders.take(values[: reached.searchsorted(budget) + 1]).values
            found.append(rows[admitted.take(rows)][: _COMPARED * count])
        rows = distinct(np.concatenate(found))
        return greatest(rows, self.scores(rows), count)

    def scores(self, rows: Ints) -> Floats:
        return (1 - self.profile.one_way(rows)).astype(np.float32)


class ExactNearness(Nearness):
    """For wishes that a user stated, no good match may be missed."""

    def candidates(self, count: int, admitted: Mask) -> Ints:
        return np.sort(self.profile.nearest(admitted, count)[0])


def _distances(
    lookup: AttributeLookup, attribute: Attribute, wanted: list[str]
) -> Iterable[Floats]:
    """A draft may well have values that the index lacks. They match nothing."""
    for value in wanted:
        distances = lookup.distances_if_known(attribute, value)
        yield np.ones(len(attribute.values), np.float32) if distances is None else distances
