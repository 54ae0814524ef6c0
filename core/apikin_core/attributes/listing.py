"""The values that a profile or a filter can name. protos/apikin/v1 documents the fields."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from apikin_core.arrays import NO_ROWS, Ints, distinct, greatest_places, offsets
from apikin_core.attributes.values import concept_key, concepts_named, short_name
from apikin_core.names import name_key
from apikin_core.store.layout import Attribute, Taxonomy


class Value(NamedTuple):
    value: str
    label: str
    item_count: int
    parent: str
    attribute: str


class ValuePage(NamedTuple):
    values: list[Value]
    total_size: int


class Listing:
    """An attribute's values, to be found whatever their case, accents and spacing."""

    def __init__(self, attribute: Attribute, labels: Iterable[str], counts: Ints) -> None:
        self._attribute = attribute
        self.counts = counts
        # One text with a key on each line is small to keep and quick to search.
        lines = [f"\n{name_key(label)}" for label in labels]
        self._keys, self._starts = "".join(lines), offsets(list(map(len, lines)))

    def named(self, text: str) -> Ints:
        """The positions of the values whose whole label is this text."""
        return self._lines(f"\n{re.escape(name_key(text))}$") if name_key(text) else NO_ROWS

    def containing(self, text: str) -> Ints:
        key = name_key(text)
        return self._lines(f"{re.escape(key)}.*") if key else np.arange(len(self.counts))

    def __getitem__(self, position: int) -> Value:
        value, count = self._attribute.values[position + 1], int(self.counts[position])
        return Value(value, short_name(value), count, "", self._attribute.name)

    def _lines(self, pattern: str) -> Ints:
        places = [match.start() for match in re.finditer(pattern, self._keys, re.MULTILINE)]
        return self._starts.searchsorted(places, "right") - 1


class _ConceptListing(Listing):
    """The concepts that items hold and all above them, the most general first."""

    def __init__(self, taxonomy: Taxonomy, attribute: Attribute) -> None:
        ancestors, depths = taxonomy.ancestors, taxonomy.ancestors.sizes()
        used = distinct(ancestors.take(attribute.concepts.values).values)
        used = used[used > 0]
        used = used[np.argsort(depths[used], kind="stable")]
        written = _written_names(attribute)

        # A concept that no item holds is known only by its label. Those that share one are one.
        self._taxonomy = taxonomy
        self._position = np.full(len(ancestors), -1)
        self._concepts: list[int] = []
        self._values: list[str] = []
        position_of_key: dict[str, int] = {}
        for concept, label in zip(used.tolist(), taxonomy.labels.take(used.tolist()), strict=True):
            value, new = written.get(concept, label), len(self._concepts)
            self._position[concept] = position_of_key.setdefault(concept_key(value), new)
            if self._position[concept] == new:
                self._concepts.append(concept)
                self._values.append(value)
        counts = _item_counts(taxonomy, attribute, self._position)
        super().__init__(attribute, taxonomy.labels.take(self._concepts), counts)

    def named(self, text: str) -> Ints:
        """A concept's other labels name it too."""
        positions = self._position[concepts_named(self._taxonomy, text)]
        return distinct(positions[positions >= 0])

    def __getitem__(self, position: int) -> Value:
        concept = self._concepts[position]
        above = self._position[self._taxonomy.ancestors[concept]]
        nearest = int(above[above < position].max(initial=-1))  # deeper concepts come later
        return Value(
            value=self._values[position],
            label=self._taxonomy.labels[concept],
            item_count=int(self.counts[position]),
            parent=self._values[nearest] if nearest >= 0 else "",
            attribute=self._attribute.name,
        )


def listing_of(taxonomy: Taxonomy, attribute: Attribute) -> Listing:
    if attribute.kind == "semantic":
        return _ConceptListing(taxonomy, attribute)
    values = attribute.values.take(range(1, len(attribute.values)))
    return Listing(attribute, map(short_name, values), attribute.holders.sizes()[1:])


def search_values(listings: Sequence[Listing], search: str, size: int) -> ValuePage:
    """The values that `search` names, then those that contain it, each the commonest first."""
    best, total = [], 0
    for number, listing in enumerate(listings):
        named = listing.named(search)
        found = distinct(np.concatenate([named, listing.containing(search)]))
        merits = listing.counts[found] + np.isin(found, named) * 2.0**32
        best += [(-merits[n], number, int(found[n])) for n in greatest_places(merits, size)]
        total += len(found)
    return ValuePage([listings[number][at] for _, number, at in sorted(best)[:size]], total)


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
