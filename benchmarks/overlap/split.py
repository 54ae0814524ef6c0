"""APIs.guru in two parts: the providers that are indexed, and a seeded few that are left out."""

import random
from pathlib import Path

from apikin_builder.build import build_index
from apikin_builder.settings import Settings

LEFT_OUT = 100  # providers


def left_out(catalogue: Path) -> list[Path]:
    """A provider is one file, or one folder."""
    providers = sorted(path for path in catalogue.iterdir() if not path.name.startswith("_"))
    return random.Random(0).sample(providers, LEFT_OUT)


def build(catalogue: Path, index: Path) -> None:
    absent = tuple(str(path) for path in left_out(catalogue))
    build_index([catalogue], index, Settings(encoder="none", exclude=absent, skip_invalid=True))
