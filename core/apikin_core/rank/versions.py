"""Shows one result for each group of versions."""

from collections.abc import Sequence

import numpy as np

from apikin_core.arrays import Ints, Mask
from apikin_core.store.layout import VersionGroups


def first_of_each_group(
    versions: VersionGroups | None, shown: Sequence[int], rows: Ints, limit: int
) -> list[int]:
    """Up to `limit` places in `rows`: the first of each group that is not among `shown`."""
    group_of = versions.groups[0] if versions else range(1 << 62)
    seen, places = set(map(group_of.__getitem__, shown)), []
    for place, row in enumerate(rows.data):
        group = group_of[row]
        if group not in seen:
            seen.add(group)
            places.append(place)
            if len(places) == limit:
                break
    return places


def preferred_versions(
    versions: VersionGroups, rows: Ints, admitted: Mask | None, seeds: Sequence[int]
) -> Ints:
    """Each row's preferred version, where that may be a result."""
    if versions.preferred is None or not len(versions.members):
        return rows
    preferred = versions.preferred.take(rows)
    allowed = np.ones(len(rows), np.bool_) if admitted is None else admitted.take(preferred)
    for seed in seeds:
        allowed &= preferred != seed
    return np.where(allowed, preferred, rows)


def collapsed_into(
    versions: VersionGroups, rows: Sequence[int], admitted: Mask | None, seeds: Sequence[int]
) -> dict[int, list[str]]:
    """By place in `rows`, the ids of the admitted versions that each stands for."""
    group_of, groups = versions.groups
    collapsed: dict[int, list[str]] = {}
    places = [place for place, row in enumerate(rows) if group_of[row] < groups]
    if not places:
        return collapsed
    members = versions.members.take([group_of[rows[place]] for place in places])
    for place, (group, ids) in zip(places, members):  # noqa: B905  (strict costs a third more)
        others = dict(zip(group, ids))  # noqa: B905
        for hidden in rows[place], *seeds:
            others.pop(hidden, None)
        if admitted is not None:
            others = {row: version for row, version in others.items() if admitted[row]}
        if others:
            collapsed[place] = list(others.values())
    return collapsed
