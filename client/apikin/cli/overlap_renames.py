"""Asks Git which files were moved, since only history tells a moved file from a copy."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from apikin.drafts import repository_of

_SECONDS = 5  # for each question; without an answer, no file counts as moved
_RENAMES = ("--find-renames", "--diff-filter=R", "--name-status", "-z")
_QUESTIONS = (  # the oldest moves first
    ("log", "--reverse", "--since=30.days", "--format=", *_RENAMES),
    ("diff", "--cached", *_RENAMES),
)


def former_paths(specs: Iterable[Path]) -> dict[Path, list[Path]]:
    """By present path, the earlier ones at which there is now no file."""
    former: dict[Path, list[Path]] = {}
    for repository in {repository_of(Path(os.path.realpath(spec))) for spec in specs}:
        for old, new in _moves(repository) if repository else ():
            former[new] = [old, *former.pop(old, ())]
    return {new: [old for old in olds if not os.path.lexists(old)] for new, olds in former.items()}


def _moves(repository: Path) -> Iterator[tuple[Path, Path]]:
    for question in _QUESTIONS:
        try:
            done = subprocess.run(
                ["git", *question], cwd=repository, capture_output=True, timeout=_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired):
            return
        fields = os.fsdecode(done.stdout).split("\0")  # a status, then two paths
        for old, new in zip(fields[1::3], fields[2::3], strict=False):
            yield repository / old, repository / new
