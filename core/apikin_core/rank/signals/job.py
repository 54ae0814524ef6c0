"""Operations of other APIs that do a seed's job. They rank before those that only resemble it."""

from collections.abc import Sequence

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import Floats, Ints, Mask, among
from apikin_core.rank.request import Request
from apikin_core.rank.same_job import SAME_JOB, SameJob
from apikin_core.rank.signals import Signal


class SameJobAsSeed(Signal):
    def __init__(self, same_job: SameJob, seed: int, admitted: Mask | None) -> None:
        self._same_job = same_job
        self._job = same_job.job_at(seed)
        rows, chances = same_job.search(
            self._job, same_job.current_among(admitted), same_job.api_at(seed), by_meaning=False
        )
        order = rows[: np.count_nonzero(chances >= SAME_JOB)].argsort()
        self._rows, self._chances = rows.take(order), chances.take(order)

    def __bool__(self) -> bool:
        return bool(len(self._rows))

    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        return self._rows

    def scores(self, rows: Ints) -> Floats:
        places, found = among(rows, self._rows)
        scores: Floats = self._chances.take(places) * found
        return scores

    def explain(self, request: Request, rows: Ints, explanations: Sequence[Explanation]) -> None:
        reasons = self._same_job.explain(self._job, rows)
        for why, reason, score in zip(explanations, reasons, self.scores(rows), strict=True):
            if score:
                why.action, why.subject = reason.action, reason.subject
