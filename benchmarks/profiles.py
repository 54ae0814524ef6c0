"""Profile queries at scale: clustering, then the exact ranking and damask beside a Python scan.

python -m benchmarks.profiles [ITEMS]

Items are generated: each is of one of 40 kinds, and draws most of its values from its kind's own
Zipf ranking and the rest from a shared one. Profiles draw from the shared one. Queries run in
process, one at a time, for the ten best. Memory is read from /proc, so this needs Linux.
"""

import heapq
import json
import math
import multiprocessing
import random
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import accumulate
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from apikin_builder.build import build_index
from apikin_builder.settings import Settings
from apikin_core.engine import Engine
from apikin_core.query import DEFAULT_LIMIT, Query

ATTRIBUTES = [f"attribute{number}" for number in range(8)]
CONCEPTS = 250  # for each attribute
KINDS = 40
OWN_SHARE = 0.7  # of an item's values, those typical of its kind
MOST_VALUES = 8  # draws for an attribute of an item: 0 to this many
MOST_WISHES = 10
PROFILES = 200
SCANNED_PROFILES = 20  # two of each size, since a scan is slow
_ZIPF = list(accumulate(1 / rank for rank in range(1, CONCEPTS + 1)))

Values = dict[str, list[str]]  # by attribute: an item or a profile


class Generator:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self.parents: dict[str, str] = {}
        self._concepts = {name: [f"{name}c{n}" for n in range(CONCEPTS)] for name in ATTRIBUTES}
        for concepts in self._concepts.values():
            for n, concept in enumerate(concepts):
                self.parents[concept] = self._random.choice(concepts[:n] or ["thing"])
        self._shared, *self._kinds = (self._ranking() for _ in range(KINDS + 1))

    def item(self) -> Values:
        kind, item = self._random.choice(self._kinds), {}
        for name in ATTRIBUTES:
            draws = range(self._random.randint(0, MOST_VALUES))
            sources = (kind if self._random.random() < OWN_SHARE else self._shared for _ in draws)
            item[name] = sorted({self._draw(source[name]) for source in sources})
        return item

    def profile(self, size: int) -> Values:
        profile: Values = {}
        while sum(map(len, profile.values())) < size:
            name = self._random.choice(ATTRIBUTES)
            profile[name] = sorted({*profile.get(name, ()), self._draw(self._shared[name])})
        return profile

    def _ranking(self) -> Values:
        return {name: self._random.sample(c, CONCEPTS) for name, c in self._concepts.items()}

    def _draw(self, ranking: list[str]) -> str:
        return self._random.choices(ranking, cum_weights=_ZIPF)[0]


class Scan:
    """The exact one-way ranking in plain Python, with each concept distance computed once."""

    def __init__(self, items: Sequence[Values], parents: dict[str, str]) -> None:
        self._items = items
        self._lineage = {"thing": {"thing"}}
        for child, parent in parents.items():  # parents come first
            self._lineage[child] = {child} | self._lineage[parent]
        self._distances_from = cache(self._distances)

    def scores(self, profile: Values) -> list[float]:
        wishes = [
            (name, 1 / len(profile) / len(values), self._distances_from(value).__getitem__)
            for name, values in profile.items()
            for value in values
        ]
        scores = []
        for item in self._items:
            total = 0.0
            for name, weight, distance_to in wishes:
                held = item[name]
                total += weight * min(map(distance_to, held)) if held else weight
            scores.append(1 - total)
        return scores

    def best(self, profile: Values) -> list[float]:
        return heapq.nlargest(DEFAULT_LIMIT, self.scores(profile))

    def _distances(self, concept: str) -> dict[str, float]:
        a = self._lineage[concept]
        return {
            c: 0 if concept in b else math.log2(1 + len(a ^ b) / len(a | b))
            for c, b in self._lineage.items()
        }


def write_catalogue(folder: Path, items: Sequence[Values], parents: dict[str, str]) -> None:
    edges = "".join(f"{child},{parent}\n" for child, parent in parents.items())
    (folder / "taxonomy.csv").write_text(f"child,parent\n{edges}")
    with (folder / "catalog.jsonl").open("w") as file:
        for row, item in enumerate(items):
            print(json.dumps({"id": str(row), **item}), file=file)


def build(folder: Path) -> tuple[float, float]:
    """Seconds of clustering, and the peak megabytes of this process until clustering ends."""
    marks = []

    def progress(stage: str, done: int, total: int) -> None:
        if stage.startswith("Clustering"):
            status = Path("/proc/self/status").read_text()
            marks.append((time.perf_counter(), int(status.split("VmHWM:")[1].split()[0])))

    settings = Settings(encoder="none", taxonomy=folder / "taxonomy.csv")
    build_index([folder / "catalog.jsonl"], folder / "index", settings, progress)
    (started, _), (ended, kibibytes) = marks[0], marks[-1]
    return ended - started, kibibytes * 1024 / 1e6


def check_agreement(engine: Engine, scan: Scan, profile: Values) -> None:
    """Tied items may swap, so compare the top scores, then each returned item's score."""
    answer, scores = engine.recommend(Query(profile=profile)), scan.scores(profile)
    for expected in heapq.nlargest(DEFAULT_LIMIT, scores), [scores[int(i)] for i in answer.ids]:
        if any(abs(a - b) > 1e-4 for a, b in zip(answer.scores, expected, strict=True)):
            sys.exit(f"For {profile} the engine gives {answer.scores}, the scan {expected}")


def median_ms(run: Callable[[Values], object], profiles: Sequence[Values]) -> float:
    seconds = []
    for profile in profiles:
        started = time.perf_counter()
        run(profile)
        seconds.append(time.perf_counter() - started)
    return 1000 * median(seconds)


def compare(engine: Engine, scan: Scan, profiles: Sequence[Values]) -> None:
    for profile in profiles[:SCANNED_PROFILES]:
        check_agreement(engine, scan, profile)
    print(f"The scan and the engine agree on {SCANNED_PROFILES} profiles.")
    plain = median_ms(scan.best, profiles[:SCANNED_PROFILES])
    exact = median_ms(lambda profile: engine.recommend(Query(profile=profile)), profiles)
    damask = median_ms(
        lambda profile: engine.recommend(Query(profile=profile, strategy="damask", clusters=3)),
        profiles,
    )
    print(f"Median over profiles of 1 to {MOST_WISHES} wishes:")
    print(f"  Python scan         {plain:8.2f} ms")
    print(f"  exact               {exact:8.2f} ms  {plain / exact:.1f} times as fast as the scan")
    print(f"  damask, 3 clusters  {damask:8.2f} ms  {exact / damask:.1f} times as fast as exact")


def main(size: int = 100_000) -> None:
    generator = Generator(seed=0)
    profiles = [generator.profile(1 + n % MOST_WISHES) for n in range(PROFILES)]
    items = [generator.item() for _ in range(size)]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_catalogue(folder, items, generator.parents)
        # A process of its own keeps the generated items out of the build's memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            seconds, megabytes = process.submit(build, folder).result()
        engine = Engine.open(folder / "index")
        clusters = engine.info(0).collections[0].cluster_count
        print(f"{size:,} items in {clusters} clusters: {seconds:.1f} s of clustering")
        print(f"Peak memory of the build's main process until then: {megabytes:,.0f} MB")
        compare(engine, Scan(items, generator.parents), profiles)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
