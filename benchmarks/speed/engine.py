"""The engine in process: beside the peers, and with each option beside its own plain query."""

from collections.abc import Iterator

from apikin_core.query import Query
from benchmarks.speed.peers import Bm25s, Faiss, Qdrant, Tantivy
from benchmarks.speed.table import Row
from benchmarks.speed.timing import interleave
from benchmarks.speed.workload import Workload

BY_ID, TEXT = "Engine, by id", "Engine, text"
FAISS, QDRANT, MORE_LIKE_THIS = "FAISS HNSW", "Qdrant hybrid", "tantivy more-like-this"
SEVERAL_SEEDS = 3
_TARGETS = {(BY_ID, FAISS, 50): 0.5, (TEXT, QDRANT, 50): 0.5, (TEXT, QDRANT, 99): 0.5}


def beside_peers(workload: Workload) -> Iterator[Row]:
    qdrant, tantivy, bm25s = Qdrant(workload), Tantivy(workload), Bm25s(workload)
    by_id = {
        FAISS: Faiss(workload).by_id,
        QDRANT: qdrant.by_id,
        MORE_LIKE_THIS: tantivy.by_id,
        "bm25s": bm25s.by_id,
    }
    by_text = {QDRANT: qdrant.by_text, "tantivy": tantivy.by_text, "bm25s": bm25s.by_text}
    for path, ours, peers in (BY_ID, workload.by_id(), by_id), (TEXT, workload.by_text(), by_text):
        timings = interleave({"apikin": ours} | {n: (call, ours[1]) for n, call in peers.items()})
        for peer in peers:
            for percent in 50, 99:
                yield timings.row(
                    path, "apikin", peer, _TARGETS.get((path, peer, percent)), percent
                )


def options(workload: Workload) -> Iterator[Row]:
    filters = map(workload.filter_passing, (0.01, 0.5))
    choices = {label: {"filters": [condition]} for condition, label in filters} | {
        "`explain`": {"explain": True},
        "`diversity` 0.5": {"diversity": 0.5},
        "limit 100": {"limit": 100},
    }
    ids, recommend = workload.ids, workload.engine.recommend
    groups = [[ids[last - back] for back in range(SEVERAL_SEEDS)] for last in range(len(ids))]
    contenders = {
        **{f"{TEXT} with {label}": workload.by_text(**each) for label, each in choices.items()},
        **{f"{BY_ID} with {label}": workload.by_id(**each) for label, each in choices.items()},
        f"Engine, {SEVERAL_SEEDS} seeds": (lambda seeds: recommend(Query(ids=seeds)).ids, groups),
    }
    timings = interleave(contenders | {"plain text query": workload.by_text()})
    for path in contenders:
        yield timings.row(path, path, "plain text query", at_most=4)
