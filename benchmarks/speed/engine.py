"""The engine in process, beside the peers."""

from collections.abc import Callable, Iterator

from benchmarks.speed.peers import Bm25s, Faiss, Qdrant, Tantivy
from benchmarks.speed.table import Row
from benchmarks.speed.timing import interleave
from benchmarks.speed.workload import DEFAULT, LABELS, WORDS, Workload

TEXT, BY_ID, ALL_REQUESTS = "Engine, text", "Engine, by id", "all requests"
BM25S, QDRANT, FAISS = "bm25s with numba", "int8 MiniLM and Qdrant hybrid", "FAISS HNSW"
_TARGETS = {(BM25S, 50): 1, (BM25S, 99): 1, (QDRANT, 50): 0.5, (QDRANT, 99): 1}


def rows(workload: Workload) -> Iterator[Row]:
    by_words = {BM25S: Bm25s(workload).by_text, "tantivy": Tantivy(workload).by_text}
    yield from _text(workload, WORDS, by_words)
    yield from _text(workload, DEFAULT, {QDRANT: Qdrant(workload).by_text})
    contenders = {
        f"ranked live, {LABELS[each]}": workload.by_id(workload.live_engine(each))
        for each in (WORDS, DEFAULT)
    } | {"stored": workload.by_id(workload.engine(DEFAULT))}
    peer = {FAISS: (Faiss(workload).by_id, workload.ids)}
    timings = interleave(contenders | peer, workload.plan.rounds)
    for name in contenders:
        yield timings.row(f"{BY_ID}, {name}", name, FAISS, 0.25 if name == "stored" else 1)


def _text(
    workload: Workload, encoder: str, peers: dict[str, Callable[[str], list[str]]]
) -> Iterator[Row]:
    """The requests are asked once, mixed, and their times are then told apart by set."""
    ours, texts = workload.by_text(workload.engine(encoder))
    requests, summaries = (
        interleave(
            {name: (call, inputs) for name, call in ({"apikin": ours} | peers).items()},
            workload.plan.rounds,
        )
        for inputs in (texts, workload.summaries)
    )
    parts = {ALL_REQUESTS: requests}
    if len(workload.plan.sets) > 1:
        for name in (folder.name for folder in workload.plan.sets):
            parts[name] = requests.only([workload.set_of[text] == name for text in texts])
    parts["own summaries"] = summaries
    for peer in peers:
        for part, timings in parts.items():
            for percent in 50, 99:
                if (target := _TARGETS.get((peer, percent))) or part == ALL_REQUESTS:
                    path = f"{TEXT}, {LABELS[encoder]}, {part}"
                    yield timings.row(path, "apikin", peer, target, percent)
