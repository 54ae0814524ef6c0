"""Groups items by what they are called: for exact names, and for versions and mirrors."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import numpy as np

from apikin_core.arrays import IntLists, int_lists
from apikin_core.attributes.values import category_key, provider_of
from apikin_core.catalog.model import Item, Service
from apikin_core.store.layout import Twins
from apikin_core.store.packed import Packed
from apikin_core.store.records import CARD_ID, CARD_NAME, Card
from apikin_core.store.tables import Lookup
from apikin_core.text.analyzer import name_key, phrase_key, tokens

Key = TypeVar("Key", bound=Hashable)

_VERSION_IN_PATH = re.compile(r"/v\d[\w.]*(?=/|$)")


def twin_key(item: Item, service: Service) -> str:
    """Equal for twins, and empty without a declared provider. `/v1/pets` is `/v2/pets`."""
    provider = provider_of(service)
    if not provider:
        return ""
    operation = "" if item is service else _VERSION_IN_PATH.sub("", item.id[len(service.id) :])
    return "\n".join([provider, category_key(service.name), operation])


def build_twins(keys: Sequence[str], cards: Sequence[Card]) -> Twins:
    """Two operations of one service are never twins."""
    seen: dict[tuple[str, str], int] = defaultdict(int)
    numbered = []
    for key, (item_id, _, _, service, _) in zip(keys, cards, strict=True):
        seen[key, service or item_id] += 1
        numbered.append((key, seen[key, service or item_id]))
    groups = [rows for (key, _), rows in _rows_by(numbered).items() if key and len(rows) > 1]
    group = np.arange(len(keys), dtype=np.int32) + len(groups)
    members = int_lists(groups)
    group[members.values] = members.owners()
    return Twins(group, Packed.of((rows, [cards[row][CARD_ID] for row in rows]) for rows in groups))


def title_key(item: Item) -> str:
    return phrase_key(tokens(item.summary or item.name))


def build_names(cards: Sequence[Card], title_keys: Sequence[str]) -> tuple[Lookup, IntLists]:
    rows_by_name = _rows_by(title_keys) | _rows_by(name_key(card[CARD_NAME]) for card in cards)
    return Lookup.of(rows_by_name), int_lists(list(rows_by_name.values()))


def _rows_by(keys: Iterable[Key]) -> dict[Key, list[int]]:
    rows: dict[Key, list[int]] = defaultdict(list)
    for row, key in enumerate(keys):
        rows[key].append(row)
    return rows
