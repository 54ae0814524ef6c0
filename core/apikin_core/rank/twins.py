"""Twins are versions and mirrors: items that declare the same provider and title."""

from collections.abc import Sequence

from apikin_core.arrays import Ints, Mask
from apikin_core.store.layout import Twins


def first_of_twins(twins: Twins | None, shown: Ints, rows: Ints, limit: int | None) -> list[int]:
    """The places in `rows` of up to `limit` that are neither shown nor a twin of one before."""
    if twins:
        shown, rows = twins.group.take(shown), twins.group.take(rows)
    seen, places = set(shown.tolist()), []
    for place, group in enumerate(rows.tolist()):
        if group not in seen:
            seen.add(group)
            places.append(place)
            if len(places) == limit:
                break
    return places


def collapsed_into(
    twins: Twins, rows: Sequence[int], admitted: Mask | None, seeds: Sequence[int]
) -> dict[int, list[str]]:
    """By place in `rows`, the ids of the twins that each stands for.

    Without `admitted`, every item but the seeds may be listed.
    """
    collapsed, group_of, groups = {}, twins.group.data, len(twins.members)
    places = [place for place, row in enumerate(rows) if group_of[row] < groups]
    found = [group_of[rows[place]] for place in places]
    for place, (members, ids) in zip(places, twins.members.take(found), strict=True):
        others = [
            twin
            for member, twin in zip(members, ids, strict=True)
            if member != rows[place]
            and (member not in seeds if admitted is None else admitted[member])
        ]
        if others:
            collapsed[place] = others
    return collapsed
