"""How much of the exact ranking, in which every item is scored, the default answer finds."""

import math
from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean
from unittest.mock import patch

import numpy as np

from apikin_core.answer import Answer
from apikin_core.engine import Engine
from apikin_core.query import DEFAULT_LIMIT, Query
from apikin_core.rank.strategies import hybrid
from apikin_core.search.ids import locate
from benchmarks.speed.table import Row
from benchmarks.speed.timing import ROUNDS
from benchmarks.speed.workload import Workload

QUERIES = 200 * ROUNDS  # an exact ranking is slow
TIE = 1e-6  # float32 sums depend on the order of addition


def rows(workload: Workload) -> Iterator[Row]:
    engine, (half, label) = workload.engine, workload.filter_passing(0.5)
    by_id = [Query(ids=[seed]) for seed in workload.ids]
    texts = workload.texts[:QUERIES]
    by_text = [Query(text=text, level="operation") for text in texts]
    filtered = [Query(text=text, level="operation", filters=[half]) for text in texts]
    same = fmean(_equals_live(engine, query) for query in by_id)
    yield Row("Stored lists that equal the live answer", "%", [100 * same], at_least=100)
    yield recall("text", engine, by_text)
    yield recall("by id", engine, by_id[:QUERIES])
    yield recall(f"text with {label}", engine, filtered)
    yield recall("text with the encoder", workload.encoded_engine, by_text)
    yield recall("by id with the encoder", workload.encoded_engine, by_id[:QUERIES])


def recall(kind: str, engine: Engine, queries: list[Query]) -> Row:
    answers = list(map(engine.recommend, queries))
    with patch.object(hybrid, "TIERS", ()):
        exact = [_streamed(engine, query) for query in queries]
    shares = [_found(*pair) for pair in zip(answers, exact, strict=True) if pair[1].scores]
    return Row(f"Recall@10, {kind}", "%", [100 * fmean(shares)], at_least=98)


def _streamed(engine: Engine, query: Query) -> Answer:
    """The top ten from `stream`, which reads no stored list while `TIERS` is empty."""
    first, *others = engine.stream(replace(query, limit=DEFAULT_LIMIT))
    for page in others:
        first.cards += page.cards
        first.scores += page.scores
    return first


def _found(answer: Answer, exact: Answer) -> float:
    """An item that ties with the exact ranking's last is a hit."""
    best, last = set(exact.ids), exact.scores[-1]
    pairs = zip(answer.ids, answer.scores, strict=True)
    hits = sum(item in best or math.isclose(score, last, abs_tol=TIE) for item, score in pairs)
    return min(hits / len(best), 1)


def _equals_live(engine: Engine, query: Query) -> bool:
    collection, seed = locate(engine.index, query.ids[0])
    rows, scores = engine.first_page(collection.level, seed)
    stored = engine.recommend(query)
    same_items = stored.cards == collection.cards_at(rows.tolist())
    return same_items and np.allclose(stored.scores, scores, rtol=0, atol=TIE)
