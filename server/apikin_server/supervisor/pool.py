"""Keeps a number of workers running, each on the current copy of the index."""

import logging
import subprocess
import time
from contextlib import suppress
from typing import BinaryIO

from apikin_core.errors import ApikinError
from apikin_server.metrics.board import Status
from apikin_server.settings import KILL_SECONDS, Settings
from apikin_server.supervisor.subprocesses import PIPE_CLOSED, Subprocess, send_file

_STABLE_SECONDS = 10.0  # a worker that lived this long was not in a crash loop
_BACKOFF_SECONDS = (0.0, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0)  # by early deaths in a row
_log = logging.getLogger(__name__)


class Slot:
    """One worker and its successors. Call `poll` regularly, and `receive` when its pipe is ready.

    A worker is sent one file at a time, and answers each with None or with what went wrong.
    """

    def __init__(self, number: int, settings: Settings, board: BinaryIO, status: Status) -> None:
        self.worker: Subprocess | None = None
        self.has_served = False
        self._number = number
        self._settings = settings
        self._board = board.fileno()
        self._status = status
        self._sent: BinaryIO | None = None
        self._answer_due = False
        self._start_at = 0.0
        self._early_deaths = 0

    def poll(self, copy: BinaryIO | None) -> None:
        """Start the worker if it is due, and send it the copy if it has another."""
        if self.worker is None and time.monotonic() >= self._start_at:
            self._start()
        if self.worker and copy is not self._sent and copy and not self._answer_due:
            self._sent, self._answer_due = copy, True
            with suppress(*PIPE_CLOSED):  # `receive` will find that it died
                send_file(self.worker.pipe, copy)

    def receive(self) -> None:
        """Raises ApikinError if the slot's first worker could not start."""
        assert self.worker
        pid = self.worker.process.pid
        try:
            failure = self.worker.pipe.recv()
        except PIPE_CLOSED:
            status, self.worker = self.worker.end(), None
            self._retry(f"worker {pid} ended with status {status}")
            return
        self._answer_due = False
        if failure:
            self._report("worker failed", failure)
        else:
            self.has_served = True
            self._status.worker_pids[self._number] = pid
            _log.debug("worker took the index", extra={"worker": self._number, "worker_pid": pid})

    def _start(self) -> None:
        self._start_at = time.monotonic()
        self._sent, self._answer_due = None, False
        try:
            self.worker = Subprocess("apikin_server.supervisor.worker", self._board)
        except OSError as error:
            self._retry(f"cannot start a worker: {error.strerror}")
            return
        self._status.restarts += self.has_served
        with suppress(*PIPE_CLOSED):
            self.worker.pipe.send((self._settings, self._board, self._number))

    def _retry(self, reason: str) -> None:
        now = time.monotonic()
        if now - self._start_at > _STABLE_SECONDS:
            self._early_deaths = 0
        delay = _BACKOFF_SECONDS[min(self._early_deaths, len(_BACKOFF_SECONDS) - 1)]
        self._early_deaths += 1
        self._start_at = now + delay
        self._status.worker_pids[self._number] = 0
        self._report("worker died", reason, restart_seconds=delay)

    def _report(self, event: str, reason: str, **fields: float) -> None:
        if not self.has_served:
            raise ApikinError(reason)
        _log.error(event, extra={"worker": self._number, "reason": reason, **fields})


def stop_workers(slots: list[Slot], stop_delay: float) -> None:
    """Let those that are serving drain, and kill whatever is left at the deadline."""
    deadline = time.monotonic() + stop_delay + KILL_SECONDS
    workers = [slot.worker for slot in slots if slot.worker]
    serving = [slot.worker for slot in slots if slot.worker and slot.has_served]
    for worker in serving:
        worker.process.terminate()
    for worker in serving:
        try:
            worker.process.wait(deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            _log.warning("worker did not drain in time", extra={"worker_pid": worker.process.pid})
    for worker in workers:
        worker.end()
