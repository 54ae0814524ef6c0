"""Every other call, strategy and reader, in process. These have no peer and no target."""

import random
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from apikin_core.catalog.files import find_sources, read_source
from apikin_core.rank.query import DescriptionFile, Query
from benchmarks.speed.table import figure, markdown
from benchmarks.speed.timing import Contender, timed
from benchmarks.speed.workload import Workload

SECONDS = 1.5  # for one kind of call
FILES = 200
LARGEST_QUERY_BYTES = 1 << 20
WISHES = ("category", "method", "provider")

Figures = dict[str, dict[str, float]]  # by row, then by column


def calls(workload: Workload) -> Figures:
    figures = {}
    for name, (call, inputs) in _calls(workload).items():
        call(inputs[0])
        deadline, times = time.monotonic() + SECONDS, []
        for each in inputs[1:]:
            times.append(timed(call, each))
            if time.monotonic() > deadline:
                break
        p50, p99 = np.percentile(times, [50, 99]).tolist()
        figures[name] = {"Calls": len(times), "p50, µs": p50, "p99, µs": p99}
    return figures


def readers(folders: Sequence[Path]) -> Figures:
    """On one core, over a sample of each folder's files."""
    files = defaultdict(list)
    for folder in folders:
        sources = find_sources([folder]).sources
        for source in random.Random(0).sample(sources, min(FILES, len(sources))):
            if services := read_source(source).services:
                suffix = Path(source.name).suffix
                kind = " ".join([*services[0].attributes.get("format", ()), f"`{suffix}`"])
                files[kind].append((source.size, timed(read_source, source)))
    figures = {}
    for kind, pairs in sorted(files.items()):
        sizes, times = np.transpose(pairs)
        figures[kind] = {
            "Files": len(pairs),
            "p50, ms": float(np.median(times)) / 1e3,
            "Slowest, ms": float(times.max()) / 1e3,
            "MB/s": float(sizes.sum() / times.sum()),
        }
    return figures


def table(title: str, figures: Figures) -> str:
    columns = list(next(iter(figures.values())))
    lines = [
        [name, *(f"{x:,}" if isinstance(x, int) else figure(x) for x in row.values())]
        for name, row in figures.items()
    ]
    return markdown([title, *columns], "l" + "r" * len(columns), lines)


def _calls(workload: Workload) -> dict[str, Contender]:
    engine, ids, texts = workload.engine, workload.ids, workload.texts
    services = list(dict.fromkeys(item["service"] for item in workload.items))
    small = [source for source in workload.sources if source.size <= LARGEST_QUERY_BYTES]
    files = [
        DescriptionFile(source.name, Path(source.path).read_bytes())
        for source in random.Random(0).sample(small, min(FILES, len(small)))
    ]
    profiles = [
        {name: values for name, values in item["attributes"].items() if name in WISHES}
        for item in workload.items
    ]

    def asking(field: str, values: Sequence[object], **options: object) -> Contender:
        return engine.recommend, [Query(**{field: value}, **options) for value in values]

    def whole_ranking(text: str) -> None:
        deque(engine.stream(Query(text=text, level="operation")), maxlen=0)

    return {
        "get": (engine.get, ids),
        "list, 100 operations": (lambda after: engine.list("operation", "", after, 100), ids),
        "list, a service's operations": (lambda s: engine.list(None, s, "", 100), services),
        "info": (engine.describe, [20] * FILES),
        "services, by id": asking("ids", [[service] for service in services]),
        "services, text": asking("text", texts),
        "services, text with `explain`": asking("text", texts, explain=True),
        "services, file": asking("file", files),
        "operations, file": asking("file", files, level="operation"),
        "operations, profile": asking("profile", profiles, level="operation"),
        "`damask`, profile": asking("profile", profiles, level="operation", strategy="damask"),
        "`topic-mfi`, by id": workload.by_id(strategy="topic-mfi"),
        "`topic-mfi`, text": workload.by_text(strategy="topic-mfi"),
        "whole-ranking stream, text": (whole_ranking, texts),
    }
