"""Usage history: JSON Lines of `ids` that were used together, with an optional `text`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from apikin_builder.learn.postings import build_postings, build_vocabulary
from apikin_builder.read.corpus import Corpus
from apikin_builder.read.counting import count_terms, merge_counts
from apikin_core.arrays import int_lists, inverted
from apikin_core.catalog.document import Document
from apikin_core.catalog.formats.json_lines import numbered_lines
from apikin_core.catalog.reading import Problem
from apikin_core.catalog.syntax import parse_json
from apikin_core.catalog.values import as_list, as_mapping, as_text, as_words
from apikin_core.errors import BuildError, DescriptionError
from apikin_core.store.layout import Usage
from apikin_core.text.fields import Fields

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
        for number, line in numbered_lines(Document.load(path.name, path)):
            try:
                uses.append(_use(number, line))
            except DescriptionError as error:
                errors.append(Problem(path.name, number, error.cause))
    except DescriptionError as error:
        raise BuildError(f"the usage file {path}: {error}") from None
    return uses, errors


def unknown_ids(path: Path, uses: Sequence[Use], corpora: Sequence[Corpus]) -> Iterator[Problem]:
    """History outlives items, so an unknown id is only reported, once. All unknown is an error."""
    seen = {item for corpus in corpora for item in corpus.ids}
    if not any(item in seen for use in uses for item in use.ids):
        raise BuildError(f"no id in the usage file {path} is in the catalogue")
    for use in uses:
        for item in use.ids:
            if item not in seen:
                seen.add(item)
                yield Problem(path.name, use.line, f"the id {item!r} is not in the catalogue")


def build_usage(uses: Sequence[Use], corpus: Corpus, operations: Corpus | None) -> Usage | None:
    """The use of one of `operations` is a use of its service."""
    row_of = {item: row for row, item in enumerate(corpus.ids)}
    if operations is not None and operations is not corpus:
        row_of = {card.id: row_of[card.service] for card in operations.cards} | row_of
    found = ((sorted({row_of[i] for i in use.ids if i in row_of}), use.text) for use in uses)
    kept = [(rows, text) for rows, text in found if rows]
    if not kept:
        return None
    # A basket is also described by the names of its items, as a purpose often mentions them.
    fields = (
        Fields([], [text, *(corpus.cards[r].name for r in rows)], [], [], []) for rows, text in kept
    )
    counts = merge_counts([count_terms(fields)], np.arange(len(kept)))
    postings, impacts = build_postings(counts)
    baskets = int_lists([rows for rows, _ in kept])
    return Usage(
        baskets=baskets,
        baskets_with=inverted(baskets, len(corpus)),
        vocabulary=build_vocabulary(counts, np.bincount(impacts.indices)),
        postings=postings,
    )


def _use(number: int, line: str) -> Use:
    record = {key.strip().lower(): value for key, value in as_mapping(parse_json(line)).items()}
    ids = [as_text(item) for item in as_list(record.get("ids"))]
    if not (ids and all(ids)):
        raise DescriptionError('each line needs "ids", as in {"ids": ["maps", "sms"]}')
    if len(ids) > MAX_BASKET:
        raise DescriptionError(f"{len(ids):,} ids are past the limit of {MAX_BASKET:,} a line")
    return Use(number, ids, as_words(record.get("text"), MAX_TEXT_CHARACTERS))
