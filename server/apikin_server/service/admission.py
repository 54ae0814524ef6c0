"""Decides when work runs, and sheds what would wait too long.

gRPC hands the loop one call at a time, so a loop that is busy answering never sees its backlog.
Cheap calls just wait there, as refusing one costs as much as answering it. Expensive ones are
capped by time: after a while the loop pauses its work and drains the backlog into the queues here.
"""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import monotonic
from typing import TypeVar

from apikin_core.errors import ApikinError
from apikin_server.service import limits

Result = TypeVar("Result")

_DRAIN_AFTER_SECONDS = 0.05  # of work on the loop
_EXTRA_WORK_SECONDS = 0.2  # allowed after a drain that found nothing, so one caller rarely waits
_DRAINED_SECONDS = 0.003  # a drain ends when no call arrives for this long
_IDLE_SECONDS = 0.005  # a loop that was idle for this long has no backlog
_LONGEST_DRAIN_SECONDS = 0.2
_UNCOUNTED = nullcontext()


class OverloadError(ApikinError):
    """The daemon has too much to do."""

    status = "RESOURCE_EXHAUSTED"

    def __init__(self, limit: str) -> None:
        super().__init__(f"the daemon is at its limit of {limit}: try again later")


class Quota:
    """An amount that calls hold parts of."""

    def __init__(self, amount: int, limit: str) -> None:
        self.held = 0
        self._amount = amount
        self._limit = limit

    @contextmanager
    def holding(self, amount: int) -> Iterator[None]:
        if self.held + amount > self._amount:
            raise OverloadError(self._limit)
        self.held += amount
        try:
            yield
        finally:
            self.held -= amount


class Queue:
    """Lets in a few calls at a time, in order. A cancelled call leaves at once."""

    def __init__(self, places: int) -> None:
        self._places = asyncio.Semaphore(places)
        self.waiting = 0
        self.joined = 0
        self._shedding_until = 0.0

    async def enter(self, *, admitted: bool = False) -> None:
        """Work that is part of a call `admitted` earlier is never shed."""
        self.joined += 1
        if self.waiting >= limits.MAX_WAITING_CALLS and not admitted:
            raise OverloadError(f"{limits.MAX_WAITING_CALLS:,} waiting calls")
        began, was_overloaded = monotonic(), self._is_overloaded()
        self.waiting += 1
        try:
            await self._places.acquire()
        finally:
            self.waiting -= 1
        seconds = limits.MAX_WAIT_SECONDS if was_overloaded else limits.MAX_EARLY_WAIT_SECONDS
        is_late = not admitted and monotonic() > began + seconds
        if is_late and (was_overloaded or self._is_overloaded()):
            self._shedding_until = monotonic() + limits.MAX_WAIT_SECONDS
            self.leave()
            raise OverloadError(f"{seconds} s of waiting")

    def _is_overloaded(self) -> bool:
        # Shedding shortens the queue, so its length alone would hide an overload that goes on.
        is_shedding = self.waiting > 0 and monotonic() < self._shedding_until
        return is_shedding or self.waiting >= limits.NEVER_SHED_CALLS

    def leave(self) -> None:
        self._places.release()

    async def __aenter__(self) -> None:
        await self.enter()

    async def __aexit__(self, *_error: object) -> None:
        self.leave()


class Threads(Queue):
    """Runs work off the loop. Work that is cancelled while it waits never starts."""

    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._executor = ThreadPoolExecutor(count, "apikin-query")

    async def run(self, work: Callable[[], Result], *, admitted: bool = False) -> Result:
        await self.enter(admitted=admitted)
        running = asyncio.wrap_future(self._executor.submit(work))
        # A thread cannot be stopped, so its place stays taken even if the caller has gone.
        running.add_done_callback(self._finish)
        await asyncio.wait([running])
        try:
            return running.result()
        finally:
            del running  # or its error's traceback would form a cycle that keeps the request

    def _finish(self, running: "asyncio.Future[Result]") -> None:
        running.exception()  # or asyncio would log an abandoned error, and the query with it
        self.leave()


class Admission:
    """One worker's queues. Each kind of work has its own, so that none holds up another."""

    def __init__(self) -> None:
        self.inline = Queue(1)
        self.batches = Queue(8)
        self.threads = Threads(3)  # more would only queue for the interpreter lock
        self.streams = Quota(limits.MAX_STREAMS, f"{limits.MAX_STREAMS:,} open streams")
        self.memory = Quota(
            limits.MAX_HELD_BYTES, f"{limits.MAX_HELD_BYTES >> 20} MiB of requests in flight"
        )
        self.overlap_streams = Quota(
            limits.MAX_OVERLAP_STREAMS, f"{limits.MAX_OVERLAP_STREAMS} open overlap streams"
        )
        self.unsent = Quota(
            limits.MAX_UNSENT_BYTES, f"{limits.MAX_UNSENT_BYTES >> 20} MiB of unsent replies"
        )
        self.drain_is_due = False
        self._draining = asyncio.Lock()
        self._worked_seconds = 0.0
        self._last_worked = 0.0

    def holding_request(self, size_bytes: int) -> AbstractContextManager[None]:
        large = size_bytes > limits.LARGE_REQUEST_BYTES
        return self.memory.holding(size_bytes) if large else _UNCOUNTED

    def note_work(self, seconds: float) -> None:
        """Count work that has just been done on the loop."""
        now = monotonic()
        if now - seconds - self._last_worked > _IDLE_SECONDS:
            self._worked_seconds = 0.0
        self._last_worked = now
        self._worked_seconds += seconds
        self.drain_is_due = self._worked_seconds > _DRAIN_AFTER_SECONDS

    async def yield_to_others(self) -> None:
        """Let other tasks run. If a drain is due, wait until calls stop joining the queues."""
        await asyncio.sleep(0)
        if self.drain_is_due:
            async with self._draining:
                if self.drain_is_due:
                    await self._drain()

    async def _drain(self) -> None:
        ends = monotonic() + _LONGEST_DRAIN_SECONDS
        while monotonic() < ends:
            joined = self.inline.joined + self.batches.joined
            await asyncio.sleep(_DRAINED_SECONDS)
            if joined == self.inline.joined + self.batches.joined:
                break
        self.drain_is_due = False
        self._last_worked = monotonic()
        self._worked_seconds = (
            0 if self.inline.waiting or self.batches.waiting else -_EXTRA_WORK_SECONDS
        )
