"""From the names in a query to attributes and values, with the nearest names for a wrong one."""

from functools import lru_cache, partial

import numpy as np

from apikin_core.arrays import Floats, Ints, greatest_places, int_lists
from apikin_core.attributes.distance import meaning_distances, number_distances
from apikin_core.attributes.suggestions import EXAMPLES, shortlist, suggestion
from apikin_core.attributes.values import (
    SAFETY,
    SERVICE,
    UNKNOWN,
    as_number,
    category_key,
    concepts_named,
    find_value,
    short_name,
)
from apikin_core.errors import QueryError
from apikin_core.names import name_key
from apikin_core.store.layout import Attribute, Collection, Taxonomy
from apikin_core.store.packed import Packed

_CACHED_DISTANCES = 1 << 19  # for each attribute
_CACHED_VALUES = 1_024
_LONGEST_VALUE = 2_000  # characters
_TRUTH = ("true", "false")
_STANDARD_VALUES = dict.fromkeys(map(name_key, SAFETY), (*_TRUTH, UNKNOWN)) | {
    "lifecycle": ("experimental", "production", "deprecated")  # Backstage's
}


class AttributeLookup:
    def __init__(self, collection: Collection, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._level = collection.level
        self._as_written = collection.attributes
        self._attributes = {name_key(name): a for name, a in collection.attributes.items()}
        self._names = Packed.of(collection.attributes)
        self._distances = {
            name: lru_cache(min(_CACHED_DISTANCES // len(attribute.values), _CACHED_VALUES))(
                partial(_distances, taxonomy, attribute)
            )
            for name, attribute in collection.attributes.items()
        }

    def attribute(self, name: str) -> Attribute:
        attribute = self._as_written.get(name) or self._attributes.get(name_key(name))
        if attribute is None and self._level == "service" and name in (SERVICE, *SAFETY):
            raise QueryError(f"{name} is an attribute of operations: ask for level operation")
        if attribute is None:
            hint = suggestion(name, shortlist(name, self._names), list(self._as_written)[:EXAMPLES])
            raise QueryError(f"no item has the attribute {name[:80]!r}{hint}")
        return attribute

    def matching(self, attribute: Attribute, value: str) -> Ints:
        """The attribute's values that a filter on a written value admits."""
        return (self.distances(attribute, value) == 0).nonzero()[0]

    def distances(self, attribute: Attribute, value: str) -> Floats:
        """From a written value to each of the attribute's values. Callers may not change it."""
        distances = self._distances[attribute.name](value[:_LONGEST_VALUE])
        if distances is not None:
            return distances
        if attribute.kind == "numeric":
            raise QueryError(f"{attribute.name} is numeric, and {value[:80]!r} is not a number")
        wrong, sizes = short_name(value), attribute.holders.sizes()[1:]
        commonest = greatest_places(sizes.astype(np.float32), EXAMPLES)
        commonest = commonest[(-sizes[commonest]).argsort(kind="stable")] + 1
        examples = map(short_name, attribute.values.take(commonest.tolist()))
        names = list(map(short_name, shortlist(wrong, attribute.values)))
        if attribute.kind == "semantic":
            names += shortlist(wrong, self._taxonomy.labels)
        hint = suggestion(wrong, names, examples)
        raise QueryError(f"{value[:80]!r} is not a known value of {attribute.name}{hint}")


def _distances(taxonomy: Taxonomy, attribute: Attribute, value: str) -> Floats | None:
    """From a written value to each of the attribute's values, or None if it is unknown."""
    if attribute.kind == "numeric":
        if (number := as_number(value)) is None:
            return None
        return number_distances(attribute, np.array([number]), attribute.numbers).ravel()
    if attribute.kind == "semantic":
        if not len(concepts := concepts_named(taxonomy, value)):
            return None
        wanted = int_lists([concepts.tolist()])
        return meaning_distances(taxonomy, wanted, attribute.concepts).ravel()
    distances = np.ones(len(attribute.values), np.float32)
    if found := find_value(attribute, value):
        distances[found] = 0
    elif not _is_standard_value(attribute, value):
        return None
    return distances


def _is_standard_value(attribute: Attribute, value: str) -> bool:
    """`deprecated=true` is a fair question even when nothing is deprecated."""
    key = category_key(value)
    if standard := _STANDARD_VALUES.get(name_key(attribute.name)):
        return key in standard
    return key in _TRUTH and any(map(attribute.keys.find, _TRUTH))
