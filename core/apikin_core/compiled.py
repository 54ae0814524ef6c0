"""Compiles the inner loops with numba, and keeps the machine code on disk between runs.

A kernel is compiled again for each mix of argument types, and numba tells a read-only array from a
writable one. So arrays of an index go in through `stored`, and all others are writable.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

_WITH_KERNELS = ("attributes", "rank", "search")  # folders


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


with _without_scipy():
    import numba
    import numba.np.arraymath  # the module that looks for SciPy


def _cache_folder() -> str:
    """It is named after all kernels' sources, since numba would miss a change in one's callee."""
    package, digest = Path(__file__).parent, hashlib.sha256()
    for source in sorted(each for name in _WITH_KERNELS for each in (package / name).rglob("*.py")):
        if b"apikin_core.compiled" in (text := source.read_bytes()):
            digest.update(text)
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    root = os.environ.get("NUMBA_CACHE_DIR") or Path(home, "apikin", "kernels")
    return str(Path(root, digest.hexdigest()[:16]))


_CACHE = _cache_folder()


_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},  # so that sums use vector instructions
    "no_cfunc_wrapper": True,
}


def kernel(function: Function) -> Function:
    """It is compiled on its first call, runs without the GIL, and checks no bounds."""
    config: Any = numba.config
    others, config.CACHE_DIR = config.CACHE_DIR, _CACHE
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return cast(Function, numba.njit(**_OPTIONS)(function))
    finally:
        config.CACHE_DIR = others


def subkernel(function: Function) -> Function:
    """One that only kernels may call, which halves the time to compile it. Python would crash."""
    options = _OPTIONS | {"no_cpython_wrapper": True}
    return cast(Function, numba.njit(**options)(function))


def inlined(function: Function) -> Function:
    """A subkernel for an inner loop, where a call would count references to each of its arrays."""
    return cast(Function, numba.njit(inline="always", **_OPTIONS)(function))


def stored(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """A read-only view with that type. It is a copy only if the array has another."""
    view = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view
