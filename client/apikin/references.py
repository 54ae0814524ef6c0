"""Finds the files that a description refers to, by searching its text.

The client decides alone what to send: a daemon has no way to ask for a file.
"""

import json
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

SDL_SUFFIXES = (".graphql", ".graphqls", ".gql")
_XML_SUFFIXES = (".xsd", ".wsdl", ".wsdl2", ".sawsdl")
SUFFIXES = (
    *(".json", ".yaml", ".yml", ".xml", ".txt", ".jsonl", ".ndjson", ".csv", ".tsv", ".proto"),
    *SDL_SUFFIXES,
    *_XML_SUFFIXES,
)
_MAX_SEARCHED_FILES = 500_000  # for an import that is not at the path given

_VALUE = r"""["']?\s*:\s*(?:[>|][-+]?\s+)?(?:"([^"#\n]*)|'([^'#\n]*)|([^"'#\n,]*))"""
_REFERENCE = re.compile(rf"\$ref{_VALUE}")
_DEFINITION = re.compile(rf"\$(?:text|json|yaml|openapi|asyncapi){_VALUE}")  # Backstage's
_PROTO_IMPORT = re.compile(r"""\bimport\s*(?:public|weak)?\s*["']([^"'\n]+)""")
_XML_IMPORT = re.compile(
    r"""<(?:\w+:)?(?:import|include|redefine|override)\s[^<>]*?[lL]ocation\s*=\s*["']([^"']+)"""
)


def is_hidden(name: str) -> bool:
    return name == "node_modules" or (name.startswith(".") and name != ".well-known")


def files_under(folder: Path) -> Iterator[Path]:
    """As `build` lists them. Raises OSError for a folder that cannot be listed."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if is_hidden(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from files_under(Path(entry))
        elif entry.name.lower().endswith(SUFFIXES):
            yield Path(entry)


class Project:
    """A folder outside which no reference is followed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._schemas: dict[Path, list[Path]] = {}

    def allows(self, path: Path) -> bool:
        """Whether a file may be sent though the user did not name it. Links are resolved first."""
        try:
            real = Path(os.path.realpath(path))
            parts = real.relative_to(self.folder).parts
            is_hidden_file = any(part.startswith(".") and is_hidden(part) for part in parts)
            return real.suffix.lower() in SUFFIXES and not is_hidden_file and real.is_file()
        except (OSError, ValueError):
            return False

    def references(self, path: Path, content: bytes) -> Iterator[tuple[Path, bool]]:
        """Each file that may be needed, and whether it is a description in its own right."""
        text = content.decode(json.detect_encoding(content), "replace")
        for pattern in (_REFERENCE, _DEFINITION):
            for location in dict.fromkeys(map("".join, pattern.findall(text))):
                if location := location.rstrip(" \t\r}]").replace("\\/", "/"):
                    literal = _beside(path, location)
                    if "://" in location:  # an `$id` may make an address mean a file nearby
                        literal = path.parent / literal.name
                    yield literal, pattern is _DEFINITION
        for name in _PROTO_IMPORT.findall(text) if "syntax" in text or "proto" in text else ():
            yield from ((each, False) for each in self._protos(path, name))
        for location in _XML_IMPORT.findall(text):
            yield from ((each, False) for each in self._xml_files(path, location))
        if path.suffix.lower() in SDL_SUFFIXES:
            yield from ((each, False) for each in self._sdl_files(path))

    def _protos(self, importer: Path, name: str) -> list[Path]:
        if not name.endswith(".proto") or name.startswith("google/protobuf/"):
            return []
        nearest = next((f / name for f in importer.parents if self.allows(f / name)), None)
        if nearest and nearest != importer:
            return [nearest]
        namesakes = self._importable.get(name.rpartition("/")[2].casefold(), ())
        return [each for each in namesakes if each.as_posix().endswith(f"/{name}")]

    def _xml_files(self, importer: Path, location: str) -> list[Path]:
        """A schema imported by address may have been saved under any name beside its importer."""
        if self.allows(literal := _beside(importer, location)):
            return [literal]
        beside = [p for p in importer.parent.iterdir() if p.suffix.lower() in _XML_SUFFIXES]
        return [*beside, *self._importable.get(literal.name.partition("?")[0].casefold(), ())]

    def _sdl_files(self, path: Path) -> list[Path]:
        """SDL has no imports: its types may be anywhere under the folder above."""
        above = path.parent.parent
        top = above if above.is_relative_to(self.folder) else path.parent
        if top not in self._schemas:
            self._schemas[top] = [p for p in _searched(top) if p.suffix.lower() in SDL_SUFFIXES]
        return self._schemas[top]

    @cached_property
    def _importable(self) -> dict[str, list[Path]]:
        by_name: dict[str, list[Path]] = {}
        for path in _searched(self.folder):
            if path.suffix.lower() in (".proto", *_XML_SUFFIXES):
                by_name.setdefault(path.name.casefold(), []).append(path)
        return by_name


def _beside(path: Path, location: str) -> Path:
    return path.parent / unquote(location.strip()).replace("\\", "/")


def _searched(top: Path) -> Iterator[Path]:
    count = 0
    for folder, folders, names in os.walk(top):
        count += len(folders) + len(names)
        if count > _MAX_SEARCHED_FILES:
            return
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        yield from (Path(folder, name) for name in sorted(names) if name.lower().endswith(SUFFIXES))
