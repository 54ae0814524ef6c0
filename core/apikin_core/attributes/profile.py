"""A preference profile: how far each item is from its wishes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from apikin_core.answer import WishMatch
from apikin_core.arrays import Floats, IntLists, Ints, Mask
from apikin_core.attributes.distance import least_distances, set_distances
from apikin_core.attributes.lookup import AttributeLookup
from apikin_core.attributes.values import short_name
from apikin_core.errors import QueryError
from apikin_core.store.layout import Attribute

_ROWS_AT_ONCE = 16_384  # bounds the memory of wishes × values held
_NEAR_VALUES = 24  # of a wish, the most whose holders are visited for a lower bound
_PROBED = 256  # items measured to learn how far the best lie
_DECIMALS = 6  # sums of the same distances in another order are then still ties


class Part(NamedTuple):
    """The wishes for one attribute."""

    attribute: Attribute
    wanted: Sequence[str]
    table: Floats  # wanted × the attribute's values
    weight: float  # the weights of a profile add up to 1


class Profile:
    def __init__(
        self,
        lookup: AttributeLookup,
        profile: Mapping[str, Sequence[str]],
        weights: Mapping[str, float],
    ) -> None:
        weight_of = {lookup.attribute(name).name: weight for name, weight in weights.items()}
        parts = []
        for name, values in profile.items():
            attribute, wanted = lookup.attribute(name), list(dict.fromkeys(values))
            table = np.array([lookup.distances(attribute, value) for value in wanted])
            if wanted and (weight := weight_of.get(attribute.name, 1.0)):
                parts.append(Part(attribute, wanted, table, weight))
        if not parts:
            raise QueryError("every wish has the weight 0: give one a weight above 0")
        heaviest = max(part.weight for part in parts)  # so that huge weights do not overflow
        total = sum(part.weight / heaviest for part in parts)
        self.parts = [part._replace(weight=part.weight / heaviest / total) for part in parts]

    def one_way(self, rows: Ints) -> Floats:
        """The weighted mean distance from each wish to the item's nearest value."""
        return self._weighted(
            lambda table, held: np.add.reduce(least_distances(table, held)) / len(table), rows
        )

    def two_way(self, rows: Ints) -> Floats:
        """DAMASK's item distance, in which values that nobody asked for count too."""
        return self._weighted(lambda table, held: set_distances(table, held)[0], rows)

    def nearest(self, admitted: Mask | None, count: int) -> tuple[Ints, Floats]:
        """Exactly the `count` nearest by one-way distance, with the two-way one breaking ties.

        A cheap lower bound on every item leaves few whose distance must be computed.
        """
        size = len(self.parts[0].attribute.of_items)
        rows = np.arange(size) if admitted is None else admitted.nonzero()[0]
        if len(rows) > 8 * (count + _PROBED):
            bounds = self._lower_bounds(size)
            if admitted is not None:
                bounds[~admitted] = 2
            probed = _least(bounds, count + _PROBED)
            threshold = np.partition(self.one_way(probed), count - 1)[count - 1]
            rows = (bounds <= min(threshold + 1e-5, 1 - 1e-5)).nonzero()[0]
        distances = self.one_way(rows)
        worst = np.partition(distances, count - 1)[count - 1] if len(rows) > count else 1
        kept = (distances <= worst) & (distances < 1)
        rows, distances = rows[kept], distances[kept]
        order = np.lexsort((self.two_way(rows), distances))[:count]
        return rows[order], distances[order]

    def matches(self, row: int) -> list[WishMatch]:
        matches: list[WishMatch] = []
        for attribute, wanted, table, _ in self.parts:
            held = attribute.of_items[row]
            matches += wish_matches(attribute, wanted, held, table.take(held, axis=1))
        return matches

    def _weighted(self, distance: Callable[[Floats, IntLists], Floats], rows: Ints) -> Floats:
        totals = np.zeros(len(rows))
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            block = slice(start, start + _ROWS_AT_ONCE)
            for attribute, _, table, weight in self.parts:
                totals[block] += weight * distance(table, attribute.of_items.take(rows[block]))
        return totals.round(_DECIMALS)

    def _lower_bounds(self, size: int) -> Floats:
        """Exact for the holders of a wish's nearest values; the next distance for all others."""
        bounds, column = np.zeros(size, np.float32), np.empty(size, np.float32)
        for attribute, _, table, weight in self.parts:
            for distances in table:
                near = _least(distances, _NEAR_VALUES + 1)
                near = near[distances[near].argsort()]
                holders = np.diff(attribute.holders.starts[np.add.outer(near, (0, 1))]).cumsum()
                visited = min(int(holders.searchsorted(size // 2)) + 1, len(near) - 1)
                shares = (distances[near] * (weight / len(table))).tolist()
                column.fill(shares[visited])
                for place in reversed(range(visited)):
                    if shares[place] < shares[visited]:
                        column[attribute.holders[near[place]]] = shares[place]
                bounds += column
        return bounds


def _least(values: Floats, count: int) -> Ints:
    """The positions of the `count` least values, in no order."""
    return values.argpartition(min(count, len(values)) - 1)[:count]


def wish_matches(
    attribute: Attribute, wanted: Sequence[str], held: Ints, table: Floats
) -> Iterator[WishMatch]:
    """How one item met each wish. `table` is wanted × the values that it holds."""
    nearest, distances = held[table.argmin(axis=1)].tolist(), table.min(axis=1).tolist()
    for wish, value, distance in zip(
        wanted, attribute.values.take(nearest), distances, strict=True
    ):
        found = short_name(value) if distance < 1 else ""
        yield WishMatch(attribute.name, short_name(wish), found, 1 - distance)
