"""Scores items for weighted terms, from postings.

A rare term's list is read whole. A common term's list only points to contenders, and is read as
far as a budget goes; their impacts then come from the table. So a score is always exact, and only
the choice of contenders is approximate. docs/performance.md has the recall that the limits give.
"""

import math
from collections.abc import Sequence

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, greatest_places
from apikin_core.rank.signals import FIRST_POOL, to_visit
from apikin_core.store.layout import Postings
from apikin_core.text.weighting import IMPACT_UNIT

_READ_PER_TERM = 850  # postings for a first page, shared by the terms as their weights' squares
_MANY_TERMS = 26  # more of them share the same budget
_LEAST_READ = 128  # of a common term's list, beside its share
_UNREAD_SHARE = 0.8  # of the last impact read: what an item further down is taken to have
_DOUBT = 0.38  # how far a guess may be too low, in norms of those assumed gains
_SPARE_CONTENDERS = 2_900  # at most, over the square root of the number of common terms
_BUDGETED_ITEMS = 125_000  # the limits above grow in a larger catalogue
_ABOVE_ZERO = 1e-30

List = tuple[int, int, float, float]  # postings' start and end, a weight, and a gain to take off


class TermSearch:
    def __init__(self, postings: Postings, terms: Sequence[int], weights: Sequence[float]) -> None:
        """A term adds its weight times its impact to an item's score. `terms` are distinct."""
        self._postings = postings
        self._terms = terms
        self._size = size = postings.table.shape[1]
        self._weights = _exactly_summable(weights)
        self._rare: list[List] = []
        self._common: list[List] = []
        starts, table_row = postings.rows.starts.data, postings.table_row.data
        offsets, common_weights = [], []
        for term, weight in zip(terms, self._weights):  # noqa: B905  (strict costs a third more)
            if (row := table_row[term]) < 0:
                self._rare.append((starts[term], starts[term + 1], weight, 0))
            else:
                self._common.append((starts[term], starts[term + 1], weight, 0))
                offsets.append([row * size])
                common_weights.append(weight)
        self._offsets = np.array(offsets)
        self._common_weights = np.array(common_weights, np.float32)
        self._rare_postings: tuple[Ints, Floats] | None = None

    def scores(self, rows: Ints) -> Floats:
        """`rows` are distinct."""
        totals = np.zeros(len(rows), np.float32)
        if self._rare:
            _, places, gains = self._rare_gains(rows)
            np.add.at(totals, places, gains)
        return self._plus_common(totals, rows)

    def best(self, count: int, admitted: Mask | None) -> tuple[Ints, Floats]:
        """The `count` best admitted rows, ascending, and their scores.

        Fewer means that no other has any term.
        """
        crowding = self._crowding()
        budget = to_visit(_READ_PER_TERM * min(len(self._terms), _MANY_TERMS), admitted)
        heads = self._heads(budget * crowding * max(count / FIRST_POOL, 1) ** 0.5)
        rows, gains, lengths = self._read(self._rare + heads)
        rare = sum(lengths[: len(self._rare)])
        self._rare_postings = rows[:rare], gains[:rare]

        # A row's sum gathers at one of its postings. The cells of unlisted rows are left unset, so
        # that no step takes time in proportion to the catalogue (Briggs and Torczon, 1993).
        kind = np.uint16 if len(rows) < 1 << 16 else np.uint32  # narrow cells spare the cache
        posting_of: Ints = np.empty(self._size, kind)
        posting_of[rows] = np.arange(len(rows), dtype=kind)
        postings = posting_of.take(rows)
        exact = np.zeros(len(rows), np.float32)
        np.add.at(exact, postings[:rare], gains[:rare])
        guesses = exact.copy()
        np.add.at(guesses, postings[rare:], gains[rare:])
        if admitted is not None:
            guesses *= admitted.take(rows)

        doubt = _DOUBT * math.hypot(*[unread for _, _, _, unread in heads])
        most = (count + _SPARE_CONTENDERS / (len(heads) or 1) ** 0.5) * crowding
        rows = rows.take(_contenders(guesses, int(count * crowding**0.5), doubt, int(most)))
        if len(rows) < count and doubt:
            rows = self._holders(admitted)
            scores = self.scores(rows)
        else:
            rows.sort()
            scores = self._plus_common(exact.take(posting_of.take(rows)), rows)
        places = greatest_places(scores, count)
        return rows.take(places), scores.take(places)

    def gains(self, rows: Ints) -> Floats:
        """Terms × rows: what each term adds to each score. `rows` are distinct."""
        table = np.zeros((len(self._terms), len(rows)), np.float32)
        common = self._postings.table_row.take(self._terms) >= 0
        if self._rare:
            found, places, gains = self._rare_gains(rows)
            ends = np.cumsum([end - start for start, end, _, _ in self._rare])
            table[(~common).nonzero()[0].take(ends.searchsorted(found, "right")), places] = gains
        if self._common:
            table[common] = self._common_weights[:, None] * self._common_impacts(rows)
        return table

    def _crowding(self) -> float:
        """From 1 up. The more items and the fewer terms, the more items are nearly the best."""
        brevity = max(1 - len(self._terms) / _MANY_TERMS, 0)
        return math.pow(max(self._size / _BUDGETED_ITEMS, 1), 0.8 * brevity)

    def _heads(self, budget: float) -> list[List]:
        """The part of each common term's list to read.

        What an unread posting is taken to gain comes off those that are read, so that sums
        compare fairly with those of items that only just missed a list.
        """
        heads, impacts = [], self._postings.impacts.data
        budget /= math.hypot(*self._weights) ** 2
        for start, end, weight, _ in self._common:
            end = min(end, start + _LEAST_READ + int(budget * weight * weight))
            heads.append((start, end, weight, _UNREAD_SHARE * weight * impacts[end - 1]))
        return heads

    def _read(self, lists: list[List]) -> tuple[Ints, Floats, list[int]]:
        """The rows and gains of all the lists, end to end, and the length of each."""
        starts, ends, *factors = zip(*lists)  # noqa: B905
        spans = list(map(slice, starts, ends))
        rows = list(map(self._postings.rows.values.data.__getitem__, spans))
        impacts = b"".join(map(self._postings.impacts.data.__getitem__, spans))
        lengths = list(map(len, rows))
        scales = np.array(factors, np.float32).repeat(lengths, 1)
        gains = np.frombuffer(impacts, np.uint8).astype(np.float32)
        gains *= scales[0]
        gains -= scales[1]
        return np.frombuffer(b"".join(rows), np.int32).astype(np.intp), gains, lengths

    def _rare_gains(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        """Which of the rare terms' postings are of `rows`, of which among them, and their gains."""
        listed, gains = self._rare_postings = self._rare_postings or self._read(self._rare)[:2]
        place_of: Ints = np.zeros(self._size, np.min_scalar_type(len(rows)))
        place_of[rows] = np.arange(1, len(rows) + 1)
        places = place_of.take(listed)
        found = places.astype(np.bool_).nonzero()[0]
        return found, places.take(found) - 1, gains.take(found)

    def _plus_common(self, totals: Floats, rows: Ints) -> Floats:
        if self._common:
            totals += self._common_weights.dot(self._common_impacts(rows))
        return totals

    def _common_impacts(self, rows: Ints) -> Ints:
        impacts: Ints = self._postings.table.take(self._offsets + rows, mode="wrap")  # the quickest
        return impacts

    def _holders(self, admitted: Mask | None) -> Ints:
        """Every admitted row with any term, by a scan."""
        holding = np.zeros(self._size, np.bool_)
        if self._rare_postings:
            holding[self._rare_postings[0]] = True
        for offset in self._offsets.flat:
            holding |= self._postings.table[offset // self._size] > 0
        return (holding if admitted is None else holding & admitted).nonzero()[0]


def _contenders(guesses: Floats, leaders: int, doubt: float, most: int) -> Ints:
    """The places of about `most` guesses or fewer: those within `doubt` of the `leaders`."""
    least, top = _ABOVE_ZERO, guesses.copy()
    if len(top) > most:
        top.partition(-most)
        top = top[-most:]
        least = max(least, top.item(0))
    if len(top) > leaders:
        top.partition(-leaders)
        least = max(least, top.item(-leaders) - doubt)
    places: Ints = (guesses >= least).nonzero()[0]
    return places


def _exactly_summable(weights: Sequence[float]) -> list[float]:
    """Weights for stored impacts, rounded up so that every score fits float32's 24 bits.

    No sum then depends on its order, so equal items tie even through BLAS.
    """
    step = 2.0 ** (math.frexp(sum(weights) * (260 / IMPACT_UNIT))[1] - 24)
    steps_per_weight = 1 / (IMPACT_UNIT * step)
    return [math.ceil(weight * steps_per_weight) * step for weight in weights]
