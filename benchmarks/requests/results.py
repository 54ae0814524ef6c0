"""What the systems answered."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.requests.sets import Request

TOP = 5


class Result(NamedTuple):
    ids: tuple[str, ...]  # the one that is shown, then the versions that it stands for
    score: float = 0.0  # apikin's only


class Outcome(NamedTuple):
    """One system's answer to one request."""

    catalogue: str
    request: Request
    results: Sequence[Result]  # up to TOP

    def is_right(self, depth: int = 1) -> bool:
        answers = self.request.answers
        return any(not answers.isdisjoint(result.ids) for result in self.results[:depth])

    def unjudged(self, depth: int = 1) -> list[Result]:
        judged = self.request.grades.keys()
        return [result for result in self.results[:depth] if judged.isdisjoint(result.ids)]

    @property
    def score(self) -> float:
        return self.results[0].score if self.results else 0.0


Outcomes = dict[str, list[Outcome]]  # by system; each list has the same requests in the same order
