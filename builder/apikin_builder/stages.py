"""Runs the parallel stages of a build, and reports their progress."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from threadpoolctl import threadpool_limits

from apikin_core.errors import BuildError

Task = TypeVar("Task")
Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]  # stage, steps done, steps in all


class Stages:
    def __init__(self, executor: Executor, progress: Progress) -> None:
        self._executor = executor
        self.progress = progress

    def of(self, subject: str) -> "Stages":
        """The same stages, with `subject` after each one's name."""
        return Stages(
            self._executor, lambda stage, *steps: self.progress(f"{stage} ({subject})", *steps)
        )

    def map(
        self, stage: str, work: Callable[[Task], Result], tasks: Sequence[Task]
    ) -> Iterator[Result]:
        """Results in the order of `tasks`. A lone task runs here, and starts no process."""
        self.progress(stage, 0, len(tasks))
        for done, result in enumerate(self.run(work, tasks), 1):
            yield result
            self.progress(stage, done, len(tasks))

    def run(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """`map`, with no progress shown."""
        if len(tasks) <= 1:
            return map(work, tasks)
        return self._executor.map(partial(_run_task, work), tasks)


@contextmanager
def running_stages(progress: Progress) -> Iterator[Stages]:
    context = multiprocessing.get_context("spawn")  # LMDB and BLAS do not survive a fork
    executor = ProcessPoolExecutor(mp_context=context, initializer=_follow_parent)
    try:
        with _undisturbed():
            yield Stages(executor, progress)
    except BrokenProcessPool:
        raise BuildError("a build process was killed: is the machine out of memory?") from None
    finally:
        executor.shutdown(cancel_futures=True)


def _run_task(work: Callable[[Task], Result], task: Task) -> Result:
    with _undisturbed():
        return work(task)


@contextmanager
def _undisturbed() -> Iterator[None]:
    """One BLAS thread, so that sums do not depend on the number of cores, and rare collections.

    A build holds millions of live containers, which the collector would scan again and again.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(2_000_000)
    try:
        with threadpool_limits(1):
            yield
    finally:
        gc.set_threshold(*thresholds)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and exit with it even if it is killed."""

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
