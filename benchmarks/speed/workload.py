"""A catalogue, its indexes and its queries. Each is made on first use, and files are kept."""

import hashlib
import random
import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from apikin_core.browse.items import ItemDetails
from apikin_core.catalog.files import find_sources
from apikin_core.engine import Engine
from apikin_core.errors import IndexFileError
from apikin_core.query import Filter, Query
from benchmarks.speed.processes import Cost, build
from benchmarks.speed.timing import ROUNDS, Contender

QUERIES = 1_000 * (ROUNDS + 1)
FEWEST_OPERATIONS = 600
WITH_ENCODER = ("--encoder", "minilm")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")


class Workload:
    def __init__(self, catalogue: Path, work: Path, fewest: int = FEWEST_OPERATIONS) -> None:
        self._fewest = fewest
        self.catalogue = catalogue
        self.sources = find_sources([catalogue]).sources
        listing = repr([(source.name, source.size) for source in self.sources])
        self.folder = work / f"{catalogue.name}-{hashlib.sha256(listing.encode()).hexdigest()[:8]}"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.index = self.folder / "plain.lmdb"
        self.encoded_index = self.folder / "encoded.lmdb"
        self.first_builds: dict[Path, Cost] = {}  # of the indexes that this run had to make

    @cached_property
    def engine(self) -> Engine:
        return self._open(self.index)

    @cached_property
    def encoded_engine(self) -> Engine:
        engine = self._open(self.encoded_index, *WITH_ENCODER)
        engine.warm_up()
        return engine

    @property
    def size(self) -> int:
        operations = self.engine.index.collections.get("operation")
        return operations.size if operations else 0

    @cached_property
    def items(self) -> list[ItemDetails]:
        """Random operations: twice as many as queries, since texts repeat and some have none."""
        if self.size < self._fewest:
            sys.exit(f"{self.catalogue} has {self.size} operations: give {self._fewest} or more")
        rows = random.Random(0).sample(range(self.size), min(self.size, 2 * QUERIES))
        cards = self.engine.index.collections["operation"].cards_at(rows)
        return [self.engine.get(card.id) for card in cards]

    @cached_property
    def ids(self) -> list[str]:
        return [item.id for item in self.items[:QUERIES]]

    @cached_property
    def texts(self) -> list[str]:
        """Distinct summaries, or first sentences of descriptions."""
        firsts = (_SENTENCE_END.split(item.summary)[0].strip() for item in self.items)
        texts = list(dict.fromkeys(filter(None, firsts)))[:QUERIES]
        random.Random(0).shuffle(texts)  # or the commonest texts would all be in one round
        return texts

    def filter_passing(self, share: float) -> tuple[Filter, str]:
        """The one-value filter that passes nearest to this share of operations, and its label."""
        counts = Counter(
            (name, value)
            for item in self.items
            for name, values in item.attributes.items()
            for value in values
        )
        name, value = min(counts, key=lambda pair: abs(counts[pair] - share * len(self.items)))
        label = f"a filter passing {counts[name, value] / len(self.items):.0%}"
        return Filter(name, [value]), label

    def by_id(self, **options: Any) -> Contender:
        recommend = self.engine.recommend
        return lambda seed: recommend(Query(ids=[seed], **options)).ids, self.ids

    def by_text(self, engine: Engine | None = None, **options: Any) -> Contender:
        recommend = (engine or self.engine).recommend
        return (
            lambda text: recommend(Query(text=text, level="operation", **options)).ids,
            self.texts,
        )

    def cached_folder(self, name: str, make: Callable[[Path], object]) -> Path:
        """A folder that `make` fills once. Later runs reuse it, if `make` finished."""
        folder, partial = self.folder / name, self.folder / f"{name}.partial"
        if not folder.exists():
            note(f"Making {folder}")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            make(partial)
            partial.rename(folder)
        return folder

    def _open(self, index: Path, *options: str) -> Engine:
        try:
            return Engine.open(index)
        except (IndexFileError, AttributeError, KeyError, TypeError):  # absent, or an old layout
            note(f"Building {index}")
        index.unlink(missing_ok=True)
        self.first_builds[index] = build(self.catalogue, index, *options)
        return Engine.open(index)


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
