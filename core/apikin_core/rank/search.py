"""Scores items for weighted terms, from postings.

A common term has only its strongest postings in its list. The rest of its impacts are a dense row
of `residuals`, read only for items that are already contenders. So a score is always exact, and
only the choice of contenders is approximate.
"""

from collections.abc import Sequence

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask, distinct, greatest
from apikin_core.store.layout import Postings
from apikin_core.text.weighting import IMPACT_UNIT

_RESIDUAL_READS = 6_000  # contenders × common terms: the budget for choosing candidates


class TermSearch:
    def __init__(self, postings: Postings, terms: Sequence[int], weights: Floats) -> None:
        """A term adds its weight times its impact to an item's score. `terms` are distinct."""
        self._residuals = postings.residuals
        self._size = size = postings.residuals.shape[1]
        self._weights = weights = weights * np.float32(1 / IMPACT_UNIT)

        starts, rows, impacts = postings.rows.starts.data, postings.rows.values, postings.impacts
        spans = [slice(starts[term], starts[term + 1]) for term in terms]
        self._lengths = [span.stop - span.start for span in spans]
        self._rows = np.concatenate([rows[span] for span in spans], dtype=np.intp)
        self._gains = np.concatenate([impacts[span] for span in spans], dtype=np.float32)
        self._gains *= weights.repeat(self._lengths)
        self._totals = np.zeros(size, np.float32)
        np.add.at(self._totals, self._rows, self._gains)

        residual_row = postings.residual_row.data
        self._common = [place for place, term in enumerate(terms) if residual_row[term] >= 0]
        if self._common:
            self._offsets = np.array(
                [[residual_row[terms[place]] * size] for place in self._common]
            )
            self._common_weights = weights.take(self._common)[:, None]

    def scores(self, rows: Ints) -> Floats:
        totals = self._totals.take(rows)
        if self._common:
            totals += np.add.reduce(self._residual_gains(rows))
        return totals

    def best(self, count: int, admitted: Mask) -> Ints:
        """The `count` best admitted rows, ascending. Fewer means that no other has any term."""
        listed = count * len(self._lengths)  # a row is listed once for each term that it has
        if self._common:
            listed = max(listed, _RESIDUAL_READS // len(self._common))
        rows = self._rows.compress(admitted.take(self._rows))
        contenders = distinct(greatest(rows, self._totals.take(rows), listed))
        if len(contenders) < count:
            contenders = self._holders(admitted) if self._common else distinct(rows)
        return greatest(contenders, self.scores(contenders), count)

    def gains(self, rows: Ints) -> Floats:
        """Terms × rows: what each term adds to each score. `rows` are distinct."""
        columns: Ints = np.zeros(self._size, np.min_scalar_type(len(rows)))
        columns[rows] = np.arange(1, len(rows) + 1)
        listed = columns.take(self._rows)
        found = listed.astype(np.bool_).nonzero()[0]
        terms = np.cumsum(self._lengths).searchsorted(found, "right")
        gains = np.zeros((len(self._lengths), len(rows)), np.float32)
        gains[terms, listed.take(found) - 1] = self._gains.take(found)
        if self._common:
            gains[self._common] += self._residual_gains(rows)
        return gains

    def _residual_gains(self, rows: Ints) -> Floats:
        gains: Floats = self._residuals.take(self._offsets + rows) * self._common_weights
        return gains

    def _holders(self, admitted: Mask) -> Ints:
        """Every admitted row with any term, by a scan."""
        holding = self._totals > 0
        for offset in self._offsets.flat:
            holding |= self._residuals[offset // self._size] > 0
        return (holding & admitted).nonzero()[0]
