"""Compiles the inner loops with numba, and keeps the machine code on disk between runs.

A kernel is compiled again for each mix of argument types, and numba tells a read-only array from a
writable one. So arrays of an index go in through `stored`, and all others are writable.
numba is slow to import, so that waits until a kernel is first called.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from apikin_core import kernel_cache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},  # so that sums use vector instructions
    "no_cfunc_wrapper": True,
}
_lock = threading.RLock()


class _Deferred:
    """Stands for a kernel until one is called. Its numba dispatcher then takes its place."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.dispatcher = cache(make)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        load_compiler()
        return self.dispatcher()(*arguments, **keywords)


_deferred: list[_Deferred] = []


def load_compiler() -> None:
    """Import numba, and put dispatchers among the modules' globals, where it looks for callees."""
    with _lock:
        if not _deferred:
            return
        dispatchers = {id(each): each.dispatcher() for each in _deferred}
        for name, module in list(sys.modules.items()):
            if name.startswith("apikin_") and module:
                names = vars(module)
                found = ((key, dispatchers.get(id(value))) for key, value in names.copy().items())
                names.update({key: value for key, value in found if value is not None})
        _deferred.clear()
    with _numba().core.compiler_lock.global_compiler_lock:
        _numba().core.registry.cpu_target.target_context.refresh()  # imports the rest of numba


def kernel(function: Function) -> Function:
    """It is compiled on its first call, runs without the GIL, and checks no bounds."""
    return cast(Function, _defer(partial(_cached, function)))


def subkernel(function: Function) -> Function:
    """One that only kernels may call, which halves the time to compile it. Python would crash."""
    return cast(Function, _defer(partial(_dispatcher, function, no_cpython_wrapper=True)))


def inlined(function: Function) -> Function:
    """A subkernel for an inner loop, where a call would count references to each of its arrays."""
    return cast(Function, _defer(partial(_dispatcher, function, inline="always")))


def intrinsic(typer: Callable[..., Any]) -> Callable[..., Any]:
    """An instruction that numba lacks, written as `numba.extending.intrinsic` asks."""
    return cast(Callable[..., Any], _defer(lambda: _numba().extending.intrinsic(typer)))


def stored(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """A read-only view with that type. It is a copy only if the array has another."""
    view = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


def _defer(make: Callable[[], Any]) -> Any:
    with _lock:
        if _numba.cache_info().currsize:
            return make()
        _deferred.append(_Deferred(make))
        return _deferred[-1]


def _dispatcher(function: Callable[..., Any], **options: object) -> Any:
    return _numba().njit(**_OPTIONS | options)(function)


def _cached(function: Callable[..., Any]) -> Any:
    numba, folder = _numba(), kernel_cache.folder()
    others, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
    try:
        dispatcher = _dispatcher(function, cache=folder is not None)
    finally:
        numba.config.CACHE_DIR = others
    load_or_compile, events = dispatcher.compile, numba.core.event

    class Announcer(events.Listener):  # type: ignore[name-defined,misc]
        def on_start(self, event: Any) -> None:
            if event.data["dispatcher"] is dispatcher:
                kernel_cache.announce_compiling()

        def on_end(self, _event: object) -> None: ...

    def in_turn(signature: object) -> Any:
        # Locks are taken from caller to callee, so processes cannot wait for each other in a ring.
        with (
            numba.core.compiler_lock.global_compiler_lock,
            kernel_cache.turn(f"{function.__module__}.{function.__name__}"),
            events.install_listener("numba:compile", Announcer()),
        ):
            try:
                return load_or_compile(signature)
            except (EOFError, UnpicklingError):  # a cached file was cut short, as by a power cut
                dispatcher._cache.flush()
                return load_or_compile(signature)

    dispatcher.compile = in_turn
    return dispatcher


@cache
def _numba() -> Any:
    with _without_scipy():
        import numba
        import numba.np.arraymath  # the module that looks for SciPy
    return numba


@contextmanager
def _without_scipy() -> Iterator[None]:
    """numba loads SciPy's linear algebra if it can. That is slow, and no kernel uses it."""
    hidden = "scipy" not in sys.modules
    if hidden:
        sys.modules["scipy"] = cast(Any, None)  # makes the import fail
    try:
        yield
    finally:
        if hidden:
            del sys.modules["scipy"]
