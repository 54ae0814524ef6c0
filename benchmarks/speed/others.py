"""Every other call, strategy and reader, in process. These have no peer and no target."""

import random
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from apikin_core.catalog.files import find_sources, read_source
from apikin_core.query import DescriptionFile, Query
from benchmarks.speed.table import figure, markdown
from benchmarks.speed.timing import Contender, timed
from benchmarks.speed.workload import Workload

SECONDS = 1.5  # for one kind of call
FEWEST_CALLS = 200  # if time allows; a small catalogue's queries are repeated to reach it
FILES = 200
LARGEST_QUERY_BYTES = 1 << 20
WISHES = ("category", "method", "provider")

Figures = dict[str, dict[str, float]]  # by row, then by column


def calls(workload: Workload) -> Figures:
    figures = {}
    for name, (call, inputs) in _calls(workload).items():
        call(inputs[0])
        deadline, times = time.monotonic() + SECONDS, []
        for each in islice(cycle(inputs), 1, max(len(inputs), FEWEST_CALLS)):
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
    services = list(dict.fromkeys(item.service for item in workload.items))
    named = {service.partition(":")[0] for service in services}
    small = [s for s in workload.sources if s.name in named and s.size <= LARGEST_QUERY_BYTES]
    files = [
        DescriptionFile(source.name, Path(source.path).read_bytes())
        for source in random.Random(0).sample(small, min(FILES, len(small)))
    ]
    profiles = [
        {name: values for name, values in item.attributes.items() if name in WISHES}
        for item in workload.items
        if item.attributes.keys() & WISHES
    ]

    def recommending(field: str, values: Sequence[object], **options: object) -> Contender:
        return engine.recommend, [Query(**{field: value}, **options) for value in values]

    def whole_ranking(text: str) -> None:
        deque(engine.stream(Query(text=text, level="operation")), maxlen=0)

    return {
        "get": (engine.get, ids),
        "list, 100 operations": (lambda i: engine.list("operation", after=i, size=100), ids),
        "list, a service's operations": (lambda s: engine.list(service=s, size=100), services),
        "an attribute's values": (partial(engine.values, level="operation", size=100), WISHES),
        "an item's lattice": (engine.lattice, ids),
        "info": (engine.info, [20] * FILES),
        "services, by id": recommending("ids", [[service] for service in services]),
        "services, text": recommending("text", texts),
        "services, text with `explain`": recommending("text", texts, explain=True),
        "services, file": recommending("file", files),
        "operations, file": recommending("file", files, level="operation"),
        "overlap, file": (lambda file: list(engine.overlaps(file, (), None, 0)), files),
        "operations, profile": recommending("profile", profiles, level="operation"),
        "`damask`, profile": recommending(
            "profile", profiles, level="operation", strategy="damask"
        ),
        "`topic-mfi`, by id": workload.by_id(strategy="topic-mfi"),
        "`topic-mfi`, text": workload.by_text(strategy="topic-mfi"),
        "whole-ranking stream, text": (whole_ranking, texts),
    }
