"""The values that a profile or a filter can name. protos/apikin/v1 documents the fields."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Ints, distinct
from apikin_core.attributes.values import concept_key, short_name
from apikin_core.store.layout import Attribute, Taxonomy


class Value(NamedTuple):
    value: str
    label: str
    item_count: int
    parent: str


class ValuePage(NamedTuple):
    values: list[Value]
    total_size: int


class _Listing(NamedTuple):
    """Parallel lists."""

    values: list[str]
    labels: list[str]
    counts: Ints
    parent_of: Callable[[int], str]  # from a position to a value


def list_values(taxonomy: Taxonomy, attribute: Attribute, search: str, size: int) -> ValuePage:
    """The commonest values whose label contains `search`."""
    semantic = attribute.kind == "semantic"
    values, labels, counts, parent_of = (
        _concepts(taxonomy, attribute) if semantic else _plain_values(attribute)
    )
    wanted = search.strip().casefold()
    found = np.flatnonzero([wanted in label.casefold() for label in labels])
    page = found[np.argsort(-counts[found], kind="stable")[:size]].tolist()
    return ValuePage(
        [Value(values[n], labels[n], int(counts[n]), parent_of(n)) for n in page], len(found)
    )


def _plain_values(attribute: Attribute) -> _Listing:
    values = attribute.values.take(range(1, len(attribute.values)))
    return _Listing(
        values, list(map(short_name, values)), attribute.holders.sizes()[1:], _no_parent
    )


def _no_parent(_position: int) -> str:
    return ""


def _concepts(taxonomy: Taxonomy, attribute: Attribute) -> _Listing:
    """The concepts that items hold and all above them, the most general first."""
    ancestors, depths = taxonomy.ancestors, taxonomy.ancestors.sizes()
    used = distinct(ancestors.take(attribute.concepts.values).values)
    used = used[used > 0]
    used = used[np.argsort(depths[used], kind="stable")]
    written = _written_names(attribute)

    # A concept that no item holds is known only by its label. Those that share one are one value.
    position = np.full(len(ancestors), -1)
    position_of_key: dict[str, int] = {}
    concepts: list[int] = []
    values, labels = [], []
    for concept, label in zip(used.tolist(), taxonomy.labels.take(used.tolist()), strict=True):
        value = written.get(concept, label)
        position[concept] = position_of_key.setdefault(concept_key(value), len(concepts))
        if position[concept] == len(concepts):
            concepts.append(concept)
            values.append(value)
            labels.append(label)

    def parent_of(child: int) -> str:
        above = position[ancestors[concepts[child]]]
        nearest = int(above[above < child].max(initial=-1))  # deeper concepts come later
        return values[nearest] if nearest >= 0 else ""

    return _Listing(values, labels, _item_counts(taxonomy, attribute, position), parent_of)


def _written_names(attribute: Attribute) -> dict[int, str]:
    """For each concept that a value names alone, that value. Unlike a label, it is unambiguous."""
    exact = np.flatnonzero(attribute.concepts.sizes() == 1)
    concepts = attribute.concepts.take(exact).values.tolist()
    return dict(zip(concepts, attribute.values.take(exact.tolist()), strict=True))


def _item_counts(taxonomy: Taxonomy, attribute: Attribute, position: Ints) -> Ints:
    """For each position, the items at or below it. An item counts once, whatever it holds."""
    items = attribute.of_items
    held = attribute.concepts.take(items.values)
    above = taxonomy.ancestors.take(held.values)
    rows = items.owners()[held.owners()][above.owners()]
    places = position[above.values]
    pairs = distinct((places * len(items) + rows)[places >= 0])
    return np.bincount(pairs // len(items))
