"""Compiles the inner loops with numba, and keeps the machine code on disk between runs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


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


def kernel(function: Function) -> Function:
    """It is compiled on its first call, runs without the GIL, and checks no bounds."""
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return cast(Function, numba.njit(**options)(function))
