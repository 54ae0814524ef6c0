"""Runs tasks on this machine's cores, starting processes only once they will pay for themselves."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from importlib import import_module
from typing import TypeVar

from apikin_core.errors import BuildError

Task = TypeVar("Task")
Result = TypeVar("Result")

BREAK_EVEN_SECONDS = 1.5  # of work: on two cores, half of it is what a process takes to start


class Pool:
    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._retiring: list[threading.Thread] = []
        self._processes = _new_processes(cores)
        self._started = False
        self._seconds_here = 0.0  # spent on tasks that processes could have taken

    def release(self) -> None:
        """The new processes load while this one merges what the old ones sent."""
        if not self._started:
            return
        self._retiring.append(threading.Thread(target=self._processes.shutdown))
        self._retiring[-1].start()  # freeing their memory takes them a second
        self._processes = _new_processes(self._cores)
        for _ in range(self._cores):
            self._processes.submit(_load_stages)

    def close(self) -> None:
        self._processes.shutdown(cancel_futures=True)
        for thread in self._retiring:
            thread.join()

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        if self._cores == 1:
            return map(work, tasks)
        if self._started:
            return self._processes.map(work, tasks)
        return self._try_here(work, tasks)

    def _try_here(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """Run the first task here. Hand over the rest as soon as it shows that they are slow."""
        rest = tasks[1:]
        results: Iterator[Result] = map(work, rest)

        def hand_over() -> None:
            nonlocal results
            results = self._processes.map(work, rest)
            self._started = True

        timer = threading.Timer((BREAK_EVEN_SECONDS - self._seconds_here) / len(rest), hand_over)
        began = time.perf_counter()
        timer.start()
        try:
            first = work(tasks[0])
        finally:
            timer.cancel()
            timer.join()
        self._seconds_here += (time.perf_counter() - began) * len(rest)
        yield first
        yield from results


@contextmanager
def local_pool() -> Iterator[Pool]:
    from joblib import cpu_count  # heeds affinity and a container's quota; workers never need it

    pool = Pool(cpu_count())
    try:
        yield pool
    except BrokenProcessPool:
        raise BuildError("a build process was killed: is the machine out of memory?") from None
    finally:
        pool.close()


def _new_processes(count: int) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("spawn")  # LMDB and BLAS do not survive a fork
    return ProcessPoolExecutor(count, context, initializer=_follow_parent)


def _load_stages() -> None:
    import_module("apikin_builder.build")


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and exit with it even if it is killed."""

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
