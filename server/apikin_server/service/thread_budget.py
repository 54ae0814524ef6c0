"""Tells when a worker's threads have had their share of the interpreter.

A query on the loop lets go of the interpreter lock many times, and must win it back from every
busy thread. An occasional long query matters little, but a steady flow would slow all others.
"""

from collections.abc import Callable
from time import monotonic
from typing import TypeVar

Result = TypeVar("Result")

_SHARE = 0.1  # of the time
_BURST_SECONDS = 0.5
_MOST_DEBT_SECONDS = 2.0


class ThreadBudget:
    """Not locked: a lost update only delays the verdict."""

    def __init__(self) -> None:
        self._repaid_at = 0.0

    def is_spent(self) -> bool:
        return (self._repaid_at - monotonic()) * _SHARE > _BURST_SECONDS

    def charge(self, seconds: float) -> None:
        now = monotonic()
        repaid_at = max(self._repaid_at, now) + seconds / _SHARE
        self._repaid_at = min(repaid_at, now + _MOST_DEBT_SECONDS / _SHARE)

    def timed(self, work: Callable[[], Result]) -> Result:
        began = monotonic()
        try:
            return work()
        finally:
            self.charge(monotonic() - began)
