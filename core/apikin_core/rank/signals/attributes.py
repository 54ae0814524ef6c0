"""Nearness by attributes: a profile's wishes, or the signature of a seed or a draft."""

from collections.abc import Mapping, Sequence

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, distinct, greatest
from apikin_core.attributes.lookup import distances_from, remembered
from apikin_core.attributes.values import SIGNATURE, name_words
from apikin_core.rank.profile import Profile, Wishes
from apikin_core.rank.signals import to_visit
from apikin_core.store.layout import Attribute, Taxonomy

_VALUES_MATCHED = 16  # of each attribute: a large service has hundreds of inputs
_SAME_WORDS = 0.9  # the closeness of two concepts whose names have the same words
_FORGIVENESS = 1.3  # a power of the distance: near concepts count for more than in a profile
_COMPARED = 8  # holders of near values looked at for each candidate wanted


class Nearness:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile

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


class Signatures:
    """Makes the signal from what items hold, and remembers the distances of the latest values."""

    def __init__(self, taxonomy: Taxonomy, attributes: Sequence[Attribute]) -> None:
        self._attributes = {attribute.name: attribute for attribute in attributes}
        self._distances = {a.name: remembered(_distances, taxonomy, a) for a in attributes}

    def nearness(self, held: Mapping[str, Sequence[str]]) -> Nearness | None:
        """Inputs against inputs and outputs against outputs; failing those, other meanings."""
        parts = []
        for name in [name for name in SIGNATURE if held.get(name)] or filter(held.get, held):
            wanted = list(dict.fromkeys(held[name]))[:_VALUES_MATCHED]
            table = np.array(list(map(self._distances[name], wanted)))
            parts.append(Wishes(self._attributes[name], wanted, table, 1.0))
        return Nearness(Profile(parts)) if parts else None


def _distances(taxonomy: Taxonomy, attribute: Attribute, value: str) -> Floats:
    """By the taxonomy or, where that is nearer, by the words of the names (Dice's coefficient).

    Ontologies seldom link to each other, and a draft may have values that the index lacks.
    """
    wanted, held = [word for word in name_words(value) if word], attribute.name_words
    shared = np.count_nonzero(held[:, :, None] == np.array(wanted, np.uint32), axis=(1, 2))
    dice = 2 * shared / np.maximum(len(wanted) + np.count_nonzero(held, axis=1), 1)
    distances = 1 - _SAME_WORDS * dice
    if (by_taxonomy := distances_from(taxonomy, attribute, value)) is not None:
        distances = np.minimum(distances, by_taxonomy)
    forgiving: Floats = (distances**_FORGIVENESS).astype(np.float32)
    return forgiving
