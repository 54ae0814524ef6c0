"""From the names in a query to attributes and values, with the nearest names for a wrong one."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from apikin_core.arrays import Floats, int_lists
from apikin_core.attributes.distance import meaning_distances, number_distances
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

_CACHED_DISTANCES = 1 << 19  # for each attribute
_CACHED_VALUES = 1_024
_LONGEST_VALUE = 2_000  # characters
_NAMES_COMPARED = 20_000  # bounds the time that a suggestion takes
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
            names = [attribute.name for attribute in self._attributes.values()]
            raise QueryError(f"no item has the attribute {name[:80]!r}{_suggestion(name, names)}")
        return attribute

    def distances(self, attribute: Attribute, value: str) -> Floats:
        """From a written value to each of the attribute's values. Callers may not change it."""
        distances = self._distances[attribute.name](value[:_LONGEST_VALUE])
        if distances is not None:
            return distances
        if attribute.kind == "numeric":
            raise QueryError(f"{attribute.name} is numeric, and {value[:80]!r} is not a number")
        commonest = np.argsort(-attribute.holders.sizes()[1:], kind="stable")[:_NAMES_COMPARED] + 1
        names = [short_name(name) for name in attribute.values.take(commonest.tolist())]
        if attribute.kind == "semantic":
            labels = self._taxonomy.labels
            names += labels.take(range(1, len(labels))[:_NAMES_COMPARED])
        hint = _suggestion(short_name(value), names)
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


def _suggestion(wrong: str, names: Iterable[str]) -> str:
    by_key: dict[str, str] = {}
    for name in names:
        by_key.setdefault(name_key(name), name)
    if nearest := get_close_matches(name_key(wrong[:80]), by_key, n=3):
        return f": did you mean {' or '.join(repr(by_key[key]) for key in nearest)}?"
    return f": try {', '.join(map(repr, islice(by_key.values(), 8)))}"
