"""Rebuilds an index whenever its catalogue changes.

It polls, which also works on network and container mounts, where change events do not.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from apikin_builder.build import Guard
from apikin_builder.read.notes import Lost
from apikin_builder.read.stamps import Status, status_of
from apikin_builder.settings import Settings
from apikin_core.catalog.files import find_sources
from apikin_core.errors import ApikinError, BuildError

POLL_SECONDS = 0.1
MISSING_SECONDS = 3.0  # an editor may remove a file, or empty it, before it writes the new one
_IDLE_FACTOR = 5  # a large catalogue is polled less often, to take a sixth of a core at most

Snapshot = dict[Path, Status]


def watch(
    catalogues: Sequence[Path],
    settings: Settings,
    build: Callable[[Guard], Sequence[Path]],
    on_failure: Callable[[ApikinError], None],
    stop: threading.Event,
) -> None:
    """Builds at once and after each change, until `stop`. `build` returns the files it read."""
    find_sources(catalogues, settings.exclude)  # a mistyped folder is an error, and no wait
    inputs: Sequence[Path] = ()
    built: Snapshot | None = None
    seen, seen_since = _snapshot(catalogues, settings, inputs), time.monotonic()

    def guard(lost: Sequence[Lost]) -> None:
        gone = {path for _, path, _ in lost if path in seen and seen[path] != status_of(path)}
        if names := [name for name, path, is_listed in lost if is_listed or path in gone]:
            raise BuildError(
                f"cannot read all that {', '.join(names)} described before: "
                "finish saving, or delete the file to take its services out"
            )

    pause = POLL_SECONDS
    while not stop.wait(pause):
        began = time.monotonic()
        now = _snapshot(catalogues, settings, inputs)
        pause = max(POLL_SECONDS, _IDLE_FACTOR * (time.monotonic() - began))
        if now != seen:  # still being written
            seen, seen_since = now, began
        elif now != built and (began - seen_since > MISSING_SECONDS or not _lost(built, now)):
            built = now
            try:
                inputs = build(guard)
            except ApikinError as error:
                on_failure(error)
            except OSError as error:  # a file went between its listing and its reading
                on_failure(BuildError(str(error)))


def _lost(built: Snapshot | None, now: Snapshot) -> bool:
    """Whether a file that had content is now missing or empty."""
    return any(old[0] and not now.get(path, (0,))[0] for path, old in (built or {}).items())


def _snapshot(catalogues: Sequence[Path], settings: Settings, inputs: Sequence[Path]) -> Snapshot:
    """Of the files that exist."""
    paths = list(inputs)
    with suppress(BuildError, OSError):  # a folder is being replaced
        paths += (source.path for source in find_sources(catalogues, settings.exclude).sources)
    for path in filter(None, (settings.metadata, settings.usage, settings.taxonomy)):
        paths += path.rglob("*") if path.is_dir() else [path]
    return {path: status for path in paths if (status := status_of(path))}
