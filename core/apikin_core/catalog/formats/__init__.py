"""One module or package per format. Each defines `FORMAT`, and is found by being here."""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from apikin_core.catalog.document import Document
from apikin_core.catalog.reading import Reading
from apikin_core.catalog.references import Resolver


class Format(NamedTuple):
    """Both functions may raise DescriptionError."""

    title: str
    suffixes: tuple[str, ...]  # of the files worth opening, in lower case
    recognises: Callable[[Document], bool]
    read: Callable[[Document, Resolver, Reading], None]  # adds to the reading
    unmarked: bool = False  # nothing in its content declares it, so it is asked last


@cache
def all_formats() -> tuple[Format, ...]:
    names = (f"{__name__}.{module.name}" for module in pkgutil.iter_modules(__path__))
    formats: list[Format] = [importlib.import_module(name).FORMAT for name in names]
    return tuple(sorted(formats, key=lambda format_: format_.unmarked))
