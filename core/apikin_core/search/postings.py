"""Scores items for weighted terms, from postings.

A small catalogue is scanned. In a large one, a rare term's list is read whole, and a common term's
only points to candidates, as far as a budget goes; their impacts then come from the table. So a
score is always exact, and only the choice of candidates is approximate. The limits are the least
that keep recall over 98%.
"""

import math
from collections.abc import Sequence

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, greatest, greatest_places
from apikin_core.search.admitted import to_visit
from apikin_core.store.layout import Postings
from apikin_core.text.weighting import IMPACT_UNIT

_SCANNED_CELLS = 320_000  # up to items × passes, scoring all costs no more than choosing among them
_SCAN_PASSES = 4  # beside one for each common term
_READ_PER_TERM = 850  # postings, shared by the terms as their weights' squares
_MANY_TERMS = 26  # more of them share the same budget
_LEAST_READ = 128  # of a common term's list, beside its share
_UNREAD_SHARE = 0.8  # of the last impact read: what an item further down is estimated to have
_ERROR_MARGIN = 0.38  # how far an estimate may be too low, in norms of the estimated gains
_SHORTLISTED_EACH = 2.5  # rows scored exactly, at most, for each one wanted
_SHORTLISTED_EXTRA = 2_100  # more rows, divided by the square root of the number of common terms
_BUDGETED_ITEMS = 125_000  # in a larger catalogue the limits above grow
_GROWTH = 0.8  # they grow at most as this power of its size
_ABOVE_ZERO = 1e-30

Span = tuple[int, int, float, float]  # of postings: start, end, weight, and the gain of one unread


class TermSearch:
    def __init__(self, postings: Postings, terms: Sequence[int], weights: Sequence[float]) -> None:
        """A term adds its weight times its impact to an item's score. `terms` are distinct."""
        self._postings = postings
        self._terms = terms
        self._size = size = postings.table.shape[1]
        self._weights = _exactly_summable(weights)
        self._rare: list[Span] = []
        self._common: list[Span] = []
        starts, table_row = postings.rows.starts.data, postings.table_row.data
        offsets, common_weights = [], []
        for term, weight in zip(terms, self._weights):  # noqa: B905  (strict costs a third more)
            if (row := table_row[term]) < 0:
                self._rare.append((starts[term], starts[term + 1], weight, 0))
            else:
                self._common.append((starts[term], starts[term + 1], weight, 0))
                offsets.append(row * size)
                common_weights.append(weight)
        self._offsets = np.array(offsets, np.intp)[:, None]
        self._common_weights = np.array(common_weights, np.float32)
        self._rare_read: tuple[Ints, Floats] | None = None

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
        if self._size * (len(self._common) + _SCAN_PASSES) > _SCANNED_CELLS:
            rows, rare_sums = self._shortlist(count, admitted)
            if len(rows) >= count or not self._common:
                scores = self._plus_common(rare_sums, rows)
                places = greatest_places(scores, count)
                return rows.take(places), scores.take(places)
        scores = self._scan()
        rows = (scores > 0 if admitted is None else admitted & (scores > 0)).nonzero()[0]
        rows = greatest(rows, scores.take(rows), count)
        return rows, scores.take(rows)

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

    def _shortlist(self, count: int, admitted: Mask | None) -> tuple[Ints, Floats]:
        """Admitted rows that may be among the `count` best, ascending, and their rare gains."""
        # The more items and the fewer terms, the more items are nearly the best.
        terms = min(len(self._terms), _MANY_TERMS)
        growth = max(self._size / _BUDGETED_ITEMS, 1) ** (_GROWTH * (1 - terms / _MANY_TERMS))
        heads = self._heads(to_visit(_READ_PER_TERM * terms, admitted) * growth)
        listed, gains, unread = self._read(self._rare + heads)
        rare = sum([end - start for start, end, _, _ in self._rare])
        self._rare_read = listed[:rare], gains[:rare]

        posting_of = _posting_of(listed, self._size)
        cells = posting_of.take(listed).astype(np.intp)
        rare_sums = np.zeros(len(listed), np.float32)
        if rare:
            np.add.at(rare_sums, cells[:rare], gains[:rare])
        sums, common = rare_sums.copy(), cells[rare:]
        np.add.at(sums, common, gains[rare:])
        if admitted is not None:
            sums *= admitted.take(listed)
        # An item that a list lacks may have only just missed it, so being listed counts for less.
        estimates = sums.copy()
        np.subtract.at(estimates, common, unread[rare:])

        margin = _ERROR_MARGIN * math.hypot(*[gain for _, _, _, gain in heads])
        most = (count * _SHORTLISTED_EACH + _SHORTLISTED_EXTRA / (len(heads) or 1) ** 0.5) * growth
        chosen = _near_the_top(estimates, int(count * growth**0.5), margin, int(most))
        chosen |= _near_the_top(sums, count // 4 + 1, 0, len(sums))  # in case the estimates mislead
        rows = listed.take(chosen.nonzero()[0])
        rows.sort()
        return rows, rare_sums.take(posting_of.take(rows))

    def _heads(self, budget: float) -> list[Span]:
        """The part of each common term's list to read."""
        heads, impacts = [], self._postings.impacts.data
        budget /= math.hypot(*self._weights) ** 2
        for start, end, weight, _ in self._common:
            end = min(end, start + _LEAST_READ + int(budget * weight * weight))
            heads.append((start, end, weight, _UNREAD_SHARE * weight * impacts[end - 1]))
        return heads

    def _read(self, spans: list[Span]) -> tuple[Ints, Floats, Floats]:
        """For every posting: its row, its gain, and the gain of an unread one of its term."""
        starts, ends, *factors = zip(*spans)  # noqa: B905
        slices = list(map(slice, starts, ends))
        rows = list(map(self._postings.rows.values.data.__getitem__, slices))
        impacts = b"".join(map(self._postings.impacts.data.__getitem__, slices))
        repeated = np.array(factors, np.float32).repeat(list(map(len, rows)), 1)
        gains = np.frombuffer(impacts, np.uint8).astype(np.float32)
        gains *= repeated[0]
        return np.frombuffer(b"".join(rows), np.int32).astype(np.intp), gains, repeated[1]

    def _rare_postings(self) -> tuple[Ints, Floats]:
        self._rare_read = self._rare_read or self._read(self._rare)[:2]
        return self._rare_read

    def _rare_gains(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        """Which of the rare terms' postings are of `rows`, of which among them, and their gains."""
        listed, gains = self._rare_postings()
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

    def _scan(self) -> Floats:
        """Every item's score."""
        totals = np.zeros(self._size, np.float32)
        if self._rare:
            np.add.at(totals, *self._rare_postings())
        for offset, weight in zip(self._offsets.flat, self._common_weights, strict=True):
            gains = self._postings.table[offset // self._size].astype(np.float32)
            gains *= weight
            totals += gains
        return totals


def _posting_of(listed: Ints, size: int) -> Ints:
    """For each listed row, one of its postings, at which its sum can gather.

    Other rows' cells are left unset, so that no step takes time in proportion to the catalogue
    (Briggs and Torczon, 1993).
    """
    kind = np.uint16 if len(listed) < 1 << 16 else np.uint32  # narrow cells spare the cache
    posting_of: Ints = np.empty(size, kind)
    posting_of[listed] = np.arange(len(listed), dtype=kind)
    return posting_of


def _near_the_top(values: Floats, leaders: int, margin: float, most: int) -> Mask:
    """Those above 0 and within `margin` of the `leaders` greatest: about `most` or fewer."""
    least, top = _ABOVE_ZERO, values.copy()
    if len(top) > most:
        top.partition(-most)
        top = top[-most:]
        least = max(least, top.item(0))
    if len(top) > leaders:
        top.partition(-leaders)
        least = max(least, top.item(-leaders) - margin)
    return values >= least


def _exactly_summable(weights: Sequence[float]) -> list[float]:
    """Weights for stored impacts, rounded up so that every score fits float32's 24 bits.

    No sum then depends on its order, so equal items tie even through BLAS.
    """
    highest = sum(weights) * 260 / IMPACT_UNIT  # an impact is at most 255, and rounding adds little
    step = 2.0 ** (math.frexp(highest)[1] - 24)
    steps_per_weight = 1 / (IMPACT_UNIT * step)
    return [math.ceil(weight * steps_per_weight) * step for weight in weights]
