"""Shows one result for each group of versions."""

from collections.abc import Sequence

import numpy as np

from apikin_core.arrays import NO_ROWS, Floats, Ints, Mask
from apikin_core.compiled import kernel, stored
from apikin_core.search.row_sets import BLOCK, no_rows, row_bit
from apikin_core.store.layout import VersionGroups


def groups_of(versions: VersionGroups | None) -> Ints:
    """For `best_of_each_group`. Without versions, each item is a group."""
    return stored(versions.group if versions else NO_ROWS, np.int32)


@kernel
def best_of_each_group(
    groups: Ints, shown: Ints, rows: Ints, scores: Floats, least: float, count: int
) -> tuple[Ints, Floats]:
    """Up to `count` rows that score above `least`, the best first. Earlier places win ties.

    Each is the best of its group, and no group is one of `shown`.
    """
    heap, size, highest = np.empty(len(rows), np.int64), 0, 0
    for place, row in enumerate(rows):
        heap[size] = place
        size += scores[place] > least
        highest = max(highest, groups[row] if len(groups) else row)
    seen = no_rows(highest + 1)
    for row in shown:
        group = groups[row] if len(groups) else row
        if group <= highest:
            seen[group // BLOCK] |= row_bit(group)
    found, found_scores = np.empty(min(count, size), np.int64), np.empty(min(count, size))
    kept, start = 0, size // 2
    while size and kept < count:  # a heapsort that stops early
        if start:
            start -= 1
        else:
            row = rows[heap[0]]
            group = groups[row] if len(groups) else row
            if not seen[group // BLOCK] & row_bit(group):
                seen[group // BLOCK] |= row_bit(group)
                found[kept], found_scores[kept] = row, scores[heap[0]]
                kept += 1
            size -= 1
            heap[0] = heap[size]
        parent, place = start, heap[start]
        while 2 * parent + 1 < size:
            child = 2 * parent + 1
            one, other = heap[child], heap[min(child + 1, size - 1)]
            child += (scores[other] > scores[one]) | (
                (scores[other] == scores[one]) & (other < one)
            )
            one = heap[child]
            if (scores[place] > scores[one]) | ((scores[place] == scores[one]) & (place < one)):
                break
            heap[parent], parent = one, child
        heap[parent] = place
    return found[:kept], found_scores[:kept]


def preferred_versions(
    versions: VersionGroups, rows: Ints, admitted: Mask | None, seeds: Sequence[int]
) -> Ints:
    """Each row's preferred version, where that may be a result."""
    if versions.preferred is None or not len(versions.members):
        return rows
    preferred = versions.preferred.take(rows)
    if admitted is None and set(seeds).isdisjoint(preferred.tolist()):
        return preferred.astype(np.int64)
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
