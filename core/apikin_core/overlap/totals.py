"""Adds up groups of duplicates by pair of APIs and by pair of owners."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import combinations
from typing import TypeVar

import numpy as np

from apikin_core.answer import OverlapTotals, Pair
from apikin_core.overlap.groups import Group
from apikin_core.store.layout import Collection

PAIRS = 100
MOST_PAIRED = 50  # a job that more APIs or owners than this have says nothing about any two
_EXAMPLES = 3

Key = TypeVar("Key", bound=Hashable)


def owners_of(services: Collection) -> list[str]:
    """For each service, its `owner`, or else its `provider`, or else nothing."""
    owners = [""] * services.size
    for name in ("provider", "owner"):
        for attribute in services.attributes.values():
            if attribute.name.lower() == name:
                first = attribute.of_items.values[attribute.of_items.starts[:-1]].tolist()
                texts = attribute.values.take(first)
                owners = [
                    new if n else old for n, new, old in zip(first, texts, owners, strict=True)
                ]
    return owners


def services_of(group: Group) -> list[int]:
    """One for each of the group's APIs."""
    same_job, rows = group.scope.same_job, np.append(group.leader, group.members)
    first = np.unique(same_job.api_of[rows], return_index=True)[1]
    services: list[int] = same_job.service_of[rows[first]].tolist()
    return services


def add_up(groups: Sequence[Group], services: Collection, owners: Sequence[str]) -> OverlapTotals:
    """`groups` are the most distinctive first."""
    shown = services.versions.preferred

    def api_pairs(group: Group) -> Iterable[tuple[int, int]]:
        rows = services_of(group)
        rows = sorted(rows if shown is None else shown[rows].tolist())
        return combinations(rows, 2) if len(rows) <= MOST_PAIRED else ()

    def owner_pairs(group: Group) -> Iterable[tuple[str, str]]:
        counts = Counter(filter(None, (owners[row] for row in services_of(group))))
        if len(counts) > MOST_PAIRED:
            return ()
        own = [(owner, owner) for owner, apis in counts.items() if apis > 1]
        return [*combinations(sorted(counts), 2), *own]

    apis = []
    for rows, shared in _strongest(groups, api_pairs):
        one, other = services.cards_at(rows)
        apis.append(Pair(one.id, other.id, one.name, other.name, len(shared), _examples(shared)))
    by_owner = [
        Pair(one, other, "", "", len(shared), _examples(shared))
        for (one, other), shared in _strongest(groups, owner_pairs)
    ]
    operations = {
        (group.scope.same_job, row)
        for group in groups
        for row in (group.leader, *group.members.tolist())
    }
    return OverlapTotals(len(groups), len(operations), apis, by_owner)


def _strongest(
    groups: Sequence[Group], pairs_of: Callable[[Group], Iterable[Key]]
) -> list[tuple[Key, list[Group]]]:
    shared: dict[Key, list[Group]] = defaultdict(list)
    for group in groups:
        for pair in pairs_of(group):
            shared[pair].append(group)
    strengths = {pair: sum([g.distinction for g in each]) for pair, each in shared.items()}
    return [(pair, shared[pair]) for pair in sorted(shared, key=lambda p: -strengths[p])[:PAIRS]]


def _examples(groups: Sequence[Group]) -> list[str]:
    cards = (group.scope.same_job.collection.card(group.leader) for group in groups[:_EXAMPLES])
    return list(dict.fromkeys(card.summary or card.name for card in cards))
