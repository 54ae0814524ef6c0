"""When each call of a benchmark is due."""

import math
from itertools import count
from threading import Event
from time import perf_counter


class Schedule:
    """The send times of one run, which starts now. Threads may share it.

    In a closed loop (`rate` 0) a call is due as soon as a caller is free. At a fixed rate it is
    due at a set time, and its latency counts from then even if it is sent late. Otherwise a
    stalled daemon would hold back the very calls that should show the stall.
    """

    def __init__(self, seconds: float, rate: float = 0) -> None:
        self.start = perf_counter()
        self.seconds = seconds
        self.planned_calls = math.ceil(seconds * rate)
        self._rate = rate
        self._turns = count()
        self._stopped = Event()

    def wait(self) -> float | None:
        """Waits for the next call, and returns when it was due. None ends the run."""
        now = perf_counter()
        if now >= self.start + self.seconds or self._stopped.is_set():
            return None
        if not self._rate:
            return now
        turn = next(self._turns)
        due = self.start + turn / self._rate
        if turn >= self.planned_calls or (due > now and self._stopped.wait(due - now)):
            return None
        return due

    def stop(self) -> None:
        self._stopped.set()
