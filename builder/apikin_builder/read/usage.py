"""Reads usage history: JSON Lines of `ids` that were used together, with an optional `text`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from apikin_builder.read.corpus import Corpus
from apikin_core.catalog.document import Document
from apikin_core.catalog.reading import Problem
from apikin_core.catalog.syntax import numbered_lines, parse_json
from apikin_core.catalog.values import as_list, as_mapping, as_text, as_words
from apikin_core.errors import BuildError, DescriptionError

MAX_BASKET = 1_000  # ids on one line
MAX_TEXT_CHARACTERS = 4_000


class Use(NamedTuple):
    line: int
    ids: list[str]
    text: str


def read_usage(path: Path) -> tuple[list[Use], list[Problem]]:
    """The good lines, and a problem for each bad one."""
    uses, errors = [], []
    try:
        for number, line in numbered_lines(Document.load(path.name, path).content):
            try:
                uses.append(_use(number, line))
            except DescriptionError as error:
                errors.append(Problem(path.name, number, error.cause))
    except DescriptionError as error:
        raise BuildError(f"the usage file {path}: {error}") from None
    return uses, errors


def unknown_ids(path: Path, uses: Sequence[Use], corpora: Sequence[Corpus]) -> Iterator[Problem]:
    """One warning for each, as history may name retired items. It is an error if none is known."""
    seen = {item for corpus in corpora for item in corpus.ids}
    if not any(item in seen for use in uses for item in use.ids):
        raise BuildError(f"no id in the usage file {path} is in the catalogue")
    for use in uses:
        for item in use.ids:
            if item not in seen:
                seen.add(item)
                yield Problem(path.name, use.line, f"the id {item!r} is not in the catalogue")


def _use(number: int, line: str) -> Use:
    record = {key.strip().lower(): value for key, value in as_mapping(parse_json(line)).items()}
    ids = [as_text(item) for item in as_list(record.get("ids"))]
    if not (ids and all(ids)):
        raise DescriptionError('each line needs "ids", as in {"ids": ["maps", "sms"]}')
    if len(ids) > MAX_BASKET:
        raise DescriptionError(f"{len(ids):,} ids are past the limit of {MAX_BASKET:,} a line")
    return Use(number, ids, as_words(record.get("text"), MAX_TEXT_CHARACTERS))
