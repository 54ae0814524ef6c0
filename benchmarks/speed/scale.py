"""Ten times the catalogue, beside the catalogue itself. Each is built once."""

from collections.abc import Iterator
from functools import cache, partial

from apikin_core.query import Query
from benchmarks.speed.processes import build
from benchmarks.speed.recall import recall
from benchmarks.speed.replicas import write_replicas
from benchmarks.speed.table import Row
from benchmarks.speed.timing import interleave
from benchmarks.speed.wire import worker_megabytes
from benchmarks.speed.workload import Workload

FOLDER = "tenfold"
RECALL_TEXTS, RECALL_IDS = 500, 200  # an exact ranking takes up to a third of a second
_ORIGINAL = "the catalogue itself"


@cache
def tenfold(workload: Workload) -> Workload:
    catalogue = workload.cached_folder(FOLDER, partial(write_replicas, workload.sources))
    return Workload(catalogue, workload.folder)


def rows(workload: Workload) -> Iterator[Row]:
    large = tenfold(workload)
    small_cost, cost = (build(each.catalogue, each.index) for each in (workload, large))
    yield Row("Tenfold, size", "operations", [large.size], _ORIGINAL, [workload.size])
    yield Row("Tenfold, build", "s", [cost.seconds], _ORIGINAL, [small_cost.seconds], at_most=12)
    yield Row("Tenfold, peak memory of the build", "MB", [cost.megabytes], at_most=12_000)
    for kind, contender, at_most in ("by id", Workload.by_id, 1.2), ("text", Workload.by_text, 3):
        timings = interleave({"large": contender(large), _ORIGINAL: contender(workload)})
        yield timings.row(f"Tenfold, engine, {kind}", "large", _ORIGINAL, at_most)
        yield timings.row(f"Tenfold, engine, {kind}", "large", _ORIGINAL, percent=99)
    by_text = [Query(text=text, level="operation") for text in large.texts[:RECALL_TEXTS]]
    yield recall("tenfold, text", large.engine, by_text)
    yield recall("tenfold, by id", large.engine, [Query(ids=[i]) for i in large.ids[:RECALL_IDS]])
    yield Row("Tenfold, index file", "MB", [large.index.stat().st_size / 1e6])
    yield Row("Tenfold, a worker's private memory", "MB", [worker_megabytes(large)], at_most=150)
