"""Scores items for weighted terms, from postings.

A common term has only its strongest postings in its list. The rest of its impacts are a dense row
of `residuals`, read only for items that are already contenders. So a score is always exact, and
only the choice of contenders is approximate.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, distinct, greatest_places, nth_greatest
from apikin_core.rank.signals import only_admitted
from apikin_core.store.layout import Postings
from apikin_core.text.weighting import IMPACT_UNIT

_RESIDUAL_READS = 6_000  # contenders × common terms: the budget for choosing candidates


class TermSearch:
    def __init__(self, postings: Postings, terms: Sequence[int], weights: Sequence[float]) -> None:
        """A term adds its weight times its impact to an item's score. `terms` are distinct."""
        self._residuals = postings.residuals
        self.size = size = postings.residuals.shape[1]
        scaled = np.array(weights, np.float32)
        scaled *= 1 / IMPACT_UNIT

        starts, rows, impacts = postings.rows.starts.data, postings.rows.values, postings.impacts
        spans = [slice(starts[term], starts[term + 1]) for term in terms]
        self._lengths = [span.stop - span.start for span in spans]
        self._rows = np.concatenate([rows[span] for span in spans], dtype=np.intp)
        self._gains = np.concatenate([impacts[span] for span in spans], dtype=np.float32)
        self._gains *= scaled.repeat(self._lengths)
        self._totals = np.zeros(size, np.float32)
        np.add.at(self._totals, self._rows, self._gains)

        residual_row = postings.residual_row.data
        self._common = [place for place, term in enumerate(terms) if residual_row[term] >= 0]
        if self._common:
            offsets = [residual_row[terms[place]] * size for place in self._common]
            self._offsets = np.array(offsets)[:, None]
            self._common_weights = scaled.take(self._common)[:, None]

    def scores(self, rows: Ints) -> Floats:
        totals = self._totals.take(rows)
        if self._common:
            totals += np.add.reduce(self._residual_gains(rows))
        return totals

    def best(self, count: int, admitted: Mask | None) -> tuple[Ints, Floats]:
        """The `count` best admitted rows, ascending, and their scores.

        Fewer means that no other has any term.
        """
        rows = only_admitted(self._rows, admitted)
        listed = count * len(self._lengths)  # a row is listed once for each term that it has
        if self._common:
            # A filter thins the lists, so the best lie deeper in them.
            reads = _RESIDUAL_READS if admitted is None else 2 * _RESIDUAL_READS
            listed = max(listed, reads // len(self._common))
        if len(rows) > listed:
            partial = self._totals.take(rows)
            rows = rows.compress(partial >= nth_greatest(partial, listed))
        rows = distinct(rows.astype(np.int32)).astype(np.intp)  # narrow numbers sort faster
        if len(rows) < count and self._common:
            rows = self._holders(admitted)
        scores = self.scores(rows)
        places = greatest_places(scores, count)
        return rows.take(places), scores.take(places)

    def gains(self, rows: Ints) -> Floats:
        """Terms × rows: what each term adds to each score. `rows` are distinct."""
        columns: Ints = np.zeros(self.size, np.min_scalar_type(len(rows)))
        columns[rows] = np.arange(1, len(rows) + 1)
        listed = columns.take(self._rows)
        found = listed.astype(np.bool_).nonzero()[0]
        terms = np.array(list(accumulate(self._lengths))).searchsorted(found, "right")
        gains = np.zeros((len(self._lengths), len(rows)), np.float32)
        gains[terms, listed.take(found) - 1] = self._gains.take(found)
        if self._common:
            gains[self._common] += self._residual_gains(rows)
        return gains

    def _residual_gains(self, rows: Ints) -> Floats:
        gains: Floats = self._residuals.take(self._offsets + rows) * self._common_weights
        return gains

    def _holders(self, admitted: Mask | None) -> Ints:
        """Every admitted row with any term, by a scan."""
        holding = self._totals > 0
        for offset in self._offsets.flat:
            holding |= self._residuals[offset // self.size] > 0
        return (holding if admitted is None else holding & admitted).nonzero()[0]
