"""python -m benchmarks.overlap CATALOG INDEX [--equivalents FILE]

Measures the duplicate check on the judged `test` drafts. CATALOG is APIs.guru's folder and INDEX
its index. FILE pairs the operations of one API with another's, as `operation` and `equivalent`.
"""

import argparse
import csv
import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import Any

import yaml

from apikin_core.answer import Answer
from apikin_core.catalog.files import read_description
from apikin_core.engine import Engine
from apikin_core.overlap.search import Search
from apikin_core.query import DescriptionFile, Query
from apikin_core.rank.request import Draft
from benchmarks.overlap import judged

TIMED_OPERATIONS = 50
_METHODS = ("get", "put", "post", "delete", "patch")


def leading_ids(answer: Answer, count: int) -> set[str]:
    """Those of the first results, with the versions that they stand for."""
    versions = (each for place in range(count) for each in answer.collapsed.get(place, ()))
    return {*answer.ids[:count], *versions}


def blind_drafts(engine: Engine) -> Iterator[tuple[str, list[bool]]]:
    judgments, search = judged.judgments(), Search(engine.index, engine.same_jobs, (), None)
    found, first, alarms, unjudged = [], [], [], []
    for service, operations in judged.drafts("test"):
        for name, operation in operations.items():
            verdict, known = search.find(Draft(operation, service)), judgments[name]
            alarm = bool(verdict.matches.ids)
            best = leading_ids(verdict.matches if alarm else verdict.nearest, 1)
            unjudged.append(bool(best) and best.isdisjoint(known))
            if any(known.values()):
                first.append(any(map(known.get, best)))
                found.append(alarm and first[-1])
            else:
                alarms.append(alarm)
    yield "Exists: flagged, with a right best match", found
    yield "Exists: the best match or nearest miss is right", first
    yield "Does not exist: raises an alarm", alarms
    yield "The best is unjudged, and counts as wrong", unjudged


def equivalents(engine: Engine, catalogue: Path, table: Path) -> Iterator[tuple[str, list[bool]]]:
    with table.open(encoding="utf-8", newline="") as file:
        pairs = {r["operation"]: r["equivalent"] for r in csv.DictReader(file, delimiter="\t")}
    answers = {one: engine.recommend(Query(ids=[one], strategy="alternatives")) for one in pairs}
    yield (
        "`alternatives` has it in the top three",
        [pairs[one] in leading_ids(answer, 3) for one, answer in answers.items()],
    )
    yield (
        "The default ranking by id has it in the top five",
        [
            other in leading_ids(engine.recommend(Query(ids=[one])), 5)
            for one, other in pairs.items()
        ],
    )
    name = next(iter(pairs)).partition("#")[0]
    spec = json.loads((catalogue / name).read_bytes())
    search = Search(engine.index, engine.same_jobs, [name], None)
    for label, renamed in (("", str), (", paths hidden", _hider())):
        paths = {renamed(path): item for path, item in spec["paths"].items()}
        (service,) = read_description(name, json.dumps(spec | {"paths": paths}).encode())
        drafts = {operation.id: Draft(operation, service) for operation in service.operations}
        matched, top = [], []
        for one, other in pairs.items():
            start, _, path = one.partition(" ")
            matches = search.find(drafts[f"{start} {renamed(path)}"]).matches
            matched.append(other in leading_ids(matches, len(matches.cards)))
            top.append(other in leading_ids(matches, 3))
        yield f"As a draft{label}: it is among the matches", matched
        yield f"As a draft{label}: it is among the first three", top


def _hider() -> Callable[[str], str]:
    numbers: dict[str, int] = {}
    return lambda path: f"/{numbers.setdefault(path, len(numbers))}"


def timings(engine: Engine) -> Iterator[tuple[str, float]]:
    """Medians, in seconds."""
    paths: dict[str, Any] = {}
    for file in judged.draft_files("test"):
        for path, item in yaml.safe_load(file.read_bytes())["paths"].items():
            room = TIMED_OPERATIONS - sum(map(len, paths.values()))
            paths.setdefault(path, dict([(m, item[m]) for m in _METHODS if m in item][:room]))
    spec = {"openapi": "3.0.3", "info": {"title": "Draft", "version": "1"}, "paths": paths}
    draft = DescriptionFile("draft.json", json.dumps(spec).encode())
    yield (
        f"A draft of {TIMED_OPERATIONS} operations",
        _median([lambda: list(engine.overlaps(draft, (), None, 0))] * 7),
    )
    operations = engine.index.collections["operation"]
    cards = operations.cards_at(range(0, operations.size, operations.size // 300))
    queries = {
        "`alternatives`": [Query(ids=[card.id], strategy="alternatives") for card in cards],
        "A text query": [Query(text=c.summary or c.name, level="operation") for c in cards],
    }
    for label, each in queries.items():
        yield label, _median([lambda query=query: engine.recommend(query) for query in each])
    yield "The catalogue's report", _median([lambda: list(engine.overlaps(None, (), None, 20))])


def _median(calls: list[Callable[..., object]]) -> float:
    seconds = []
    for call in calls:
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("catalogue", type=Path)
    parser.add_argument("index", type=Path)
    parser.add_argument("--equivalents", type=Path)
    options = parser.parse_args()
    engine = Engine.open(options.index)
    rows = list(blind_drafts(engine))
    if options.equivalents:
        rows += equivalents(engine, options.catalogue, options.equivalents)
    print("| Measure | Share | Of |\n|---|--:|--:|")
    for label, outcomes in rows:
        print(f"| {label} | {sum(outcomes) / len(outcomes):.0%} | {len(outcomes)} |")
    print("\n| In process | Median |\n|---|--:|")
    for label, seconds in timings(engine):
        print(f"| {label} | {seconds * 1e3:,.1f} ms |")


if __name__ == "__main__":
    main()
