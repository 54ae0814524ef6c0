"""Twins are versions and mirrors: items that declare the same provider and title."""

from collections.abc import Sequence

from apikin_core.arrays import Ints, Mask
from apikin_core.store.layout import Twins


def first_of_twins(twins: Twins | None, shown: Ints, rows: Ints, limit: int | None) -> list[int]:
    """The places in `rows` of up to `limit` that are neither shown nor a twin of one before."""
    group_of = twins.group.data if twins else range(1 << 62)
    seen, places = {group_of[row] for row in shown.data}, []
    for place, row in enumerate(rows.data):
        group = group_of[row]
        if group not in seen:
            seen.add(group)
            places.append(place)
            if len(places) == limit:
                break
    return places


def collapsed_into(
    twins: Twins, rows: Sequence[int], admitted: Mask | None, seeds: Sequence[int]
) -> dict[int, list[str]]:
    """By place in `rows`, the ids of the admitted twins that each stands for."""
    group_of, groups = twins.group.data, len(twins.members)
    found = {place: group for place, row in enumerate(rows) if (group := group_of[row]) < groups}
    collapsed: dict[int, list[str]] = {}
    for place, (members, ids) in zip(
        found, twins.members.take(found.values()) if found else (), strict=True
    ):
        hidden = (rows[place], *seeds)
        if others := [
            twin
            for member, twin in zip(members, ids)  # noqa: B905  (strict costs a third more)
            if member not in hidden and (admitted is None or admitted[member])
        ]:
            collapsed[place] = others
    return collapsed
