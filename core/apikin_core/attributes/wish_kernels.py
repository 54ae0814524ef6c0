"""The inner loops of ranking by wishes.

A table is wishes × an attribute's values, from 0 to 1. Indexes are made unsigned where that spares
numba's test for a negative one in a hot loop.
"""

import numpy as np

from apikin_core.arrays import Floats, Ints
from apikin_core.compiled import kernel

_STEPS = 1_024  # of a histogram of distances, which stands in for sorting them
_VISITED_SHARE = 0.5  # of the number of items: the holders visited for one wish's bound


@kernel
def add_distances(
    totals: Floats, rows: Ints, table: Floats, weight: float, starts: Ints, values: Ints
) -> None:
    """Adds each row's one-way distance to `totals[0]`, and its two-way one to `totals[1]`."""
    wishes = len(table)
    for place in range(len(rows)):
        first, end = starts[rows[place]], starts[rows[place] + 1]
        held, onward, back = values[first:end], 0.0, 0.0
        for wish in range(wishes):
            least = np.float32(1)
            for value in held:
                least = min(least, table[wish, np.uint32(value)])
            onward += float(least)
        for value in held:
            least = np.float32(1)
            for wish in range(wishes):
                least = min(least, table[wish, np.uint32(value)])
            back += float(least)
        totals[0, place] += weight * onward / wishes
        totals[1, place] += weight * (onward + back) / (wishes + end - first)


@kernel
def add_lower_bounds(
    bounds: Floats, table: Floats, weight: float, starts: Ints, holders: Ints
) -> None:
    """Exact for the holders of a wish's nearest values; the next distance for all others."""
    column = np.empty(len(bounds), np.float32)
    for wish in range(len(table)):
        distances, counts = table[wish], np.zeros(_STEPS + 1, np.int64)
        for value in range(len(distances)):
            counts[int(distances[value] * _STEPS)] += starts[value + 1] - starts[value]
        step, visited = 0, counts[0]
        while step < _STEPS and (visited <= _VISITED_SHARE * len(bounds) or step == 0):
            step += 1
            visited += counts[step]
        rest = np.float32(step / _STEPS)
        for row in range(len(column)):
            column[row] = rest
        for value in range(len(distances)):
            distance = distances[value]
            if distance < rest:
                for signed in holders[starts[value] : starts[value + 1]]:
                    holder = np.uint32(signed)
                    column[holder] = min(column[holder], distance)
        share = np.float32(weight / len(table))
        for row in range(len(column)):
            bounds[row] += share * column[row]


@kernel
def least_rows(bounds: Floats, count: int) -> Ints:
    """`count` rows, at least 1, with about the least bounds. Those from 2 up are left out."""
    counts = np.zeros(2 * _STEPS, np.int32)
    rows = np.empty(len(bounds), np.int64)  # those that were among the least when they were met
    steps, size, kept = len(counts), 0, 0  # `kept` of them lie in the first `steps` steps
    for row in range(len(bounds)):
        step = int(bounds[row] * _STEPS)
        if step < steps:
            counts[step] += 1
            rows[size] = row
            size, kept = size + 1, kept + 1
            while kept >= count:
                steps -= 1
                kept -= counts[steps]
    spare, chosen = count - kept, 0  # the next step makes up the count
    for place in range(size):
        step = int(bounds[rows[place]] * _STEPS)
        if step < steps or (step == steps and spare > 0):
            spare -= step == steps
            rows[chosen] = rows[place]
            chosen += 1
    return rows[:chosen]
