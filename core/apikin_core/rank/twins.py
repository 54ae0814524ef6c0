"""Twins are versions and mirrors: items that declare the same provider and title."""

from collections.abc import Sequence

from apikin_core.arrays import Ints, Mask
from apikin_core.store.layout import Twins


def first_of_twins(twins: Twins | None, shown: Sequence[int], rows: Ints, limit: int) -> list[int]:
    """The places in `rows` of up to `limit` that are neither shown nor a twin of one before."""
    group_of = twins.groups[0] if twins else range(1 << 62)
    seen, places = set(map(group_of.__getitem__, shown)), []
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
    group_of, groups = twins.groups
    collapsed: dict[int, list[str]] = {}
    places = [place for place, row in enumerate(rows) if group_of[row] < groups]
    if not places:
        return collapsed
    members = twins.members.take([group_of[rows[place]] for place in places])
    for place, (group, ids) in zip(places, members):  # noqa: B905  (strict costs a third more)
        others = dict(zip(group, ids))  # noqa: B905
        for hidden in rows[place], *seeds:
            others.pop(hidden, None)
        if admitted is not None:
            others = {row: twin for row, twin in others.items() if admitted[row]}
        if others:
            collapsed[place] = list(others.values())
    return collapsed
