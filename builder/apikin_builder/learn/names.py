"""Groups items by what they are called: for exact names, and for versions and mirrors."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from apikin_core.arrays import IntLists, int_lists
from apikin_core.attributes.values import category_key, provider_of
from apikin_core.catalog.model import Item, Service
from apikin_core.store.layout import VersionGroups
from apikin_core.store.packed import Packed
from apikin_core.store.records import Card
from apikin_core.store.tables import Lookup
from apikin_core.text.analyzer import name_key, phrase_key, tokens

Key = TypeVar("Key", bound=Hashable)

_VERSION_IN_PATH = re.compile(r"/v\d[\w.]*(?=/|$)")


def version_key(item: Item, service: Service) -> str:
    """Equal for versions, and empty without a declared provider. `/v1/pets` is `/v2/pets`."""
    provider = provider_of(service)
    if not provider:
        return ""
    operation = "" if item is service else _VERSION_IN_PATH.sub("", item.id[len(service.id) :])
    return "\n".join([provider, category_key(service.name), operation])


def build_versions(keys: Sequence[str], cards: Sequence[Card]) -> VersionGroups:
    """Two operations of one service are never versions."""
    seen: dict[tuple[str, str], int] = defaultdict(int)
    numbered = []
    for key, card in zip(keys, cards, strict=True):
        seen[key, card.service or card.id] += 1
        numbered.append((key, seen[key, card.service or card.id]))
    groups = [rows for (key, _), rows in _rows_by(numbered).items() if key and len(rows) > 1]
    group = np.arange(len(keys), dtype=np.int32) + len(groups)
    members = int_lists(groups)
    group[members.values] = members.owners()
    return VersionGroups(
        group, Packed.of((rows, [cards[row].id for row in rows]) for rows in groups)
    )


def title_key(item: Item) -> str:
    return phrase_key(tokens(item.summary or item.name))


def build_names(cards: Sequence[Card], title_keys: Sequence[str]) -> tuple[Lookup, IntLists]:
    rows_by_name = _rows_by(title_keys) | _rows_by(name_key(card.name) for card in cards)
    return Lookup.of(rows_by_name), int_lists(list(rows_by_name.values()))


def _rows_by(keys: Iterable[Key]) -> dict[Key, list[int]]:
    rows: dict[Key, list[int]] = defaultdict(list)
    for row, key in enumerate(keys):
        rows[key].append(row)
    return rows
