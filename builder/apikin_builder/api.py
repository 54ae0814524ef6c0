"""Building an index from Python. `apikin.build` and the command `apikin build` both come here."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from apikin_builder.build import build_index
from apikin_builder.options import OptionError, as_flag, as_path, one_or_several, settings_from
from apikin_builder.sample import CATALOG, TAXONOMY
from apikin_builder.settings import Settings

AnyPath: TypeAlias = str | PathLike[str]


def build(
    catalogues: AnyPath | Iterable[AnyPath] | None, index: AnyPath, **options: object
) -> None:
    """Build `index` from one or several files and folders of descriptions.

    The keywords are the options of `apikin build`, such as `sample=True`, `exclude="*.old.json"`
    and `kinds={"price": "numeric"}`. Raises BuildError, and then leaves `index` as it was.
    """
    sample = options.pop("sample", None)
    with_sample = sample is not None and as_flag("sample", sample)
    paths, settings = catalogues_of(catalogues, settings_from(options), sample=with_sample)
    build_index(paths, as_path("index", index), settings)


def catalogues_of(
    catalogues: AnyPath | Iterable[AnyPath] | None, settings: Settings, *, sample: bool
) -> tuple[list[Path], Settings]:
    """The sample comes with a taxonomy."""
    given = [] if catalogues is None else one_or_several(catalogues)
    paths = [as_path("a catalogue", path) for path in given]
    if bool(paths) == sample:
        raise OptionError("give the files or folders to index, or else --sample")
    if sample:
        paths, settings = [CATALOG], replace(settings, taxonomy=settings.taxonomy or TAXONOMY)
    return paths, settings
