"""The signals that the default strategy adds up. Each is bound to one query."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from apikin_core.answer import Explanation
from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.rank.request import Request

FIRST_POOL = 192  # candidates that each signal gives for a first page


class Signal(Protocol):
    def candidates(self, count: int, admitted: Mask | None) -> Ints:
        """`count` promising admitted rows, ascending. None admits all.

        Fewer means that no other would score.
        """

    def scores(self, rows: Ints) -> Floats:
        """0 for no evidence, and about 1 for a very good match. `rows` are distinct."""

    def explain(self, request: Request, rows: Ints, explanations: Sequence[Explanation]) -> None:
        """Add to each row's explanation what matched. By default there is only the share."""
        return


class Evidence(NamedTuple):
    name: str
    weight: float
    signal: Signal
    fallback: bool = False  # asked for candidates only when the others have too few
