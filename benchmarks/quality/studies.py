"""The measurements. Each returns one table."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

from apikin_builder.evaluation.metrics import Ranking, average_precision, ndcg, recall
from apikin_core.engine import Engine
from benchmarks.quality import ours, peers, signals
from benchmarks.quality.sets import CUTOFF, HELD_OUT, SEED, TUNING, Array, Dataset, ndcgs
from benchmarks.quality.tables import Figure, Table, comparison, estimate


def ranking(dataset: Dataset, indexes: ours.Indexes, work: Path) -> Table:
    def measured(rankings: list[Ranking]) -> dict[str, Array]:
        metrics = {"nDCG@10": ndcgs(rankings, dataset.queries)}
        if dataset.asks_by_file:
            grades = [judged.grades for judged in dataset.queries]
            metrics["MAP"] = np.array(list(map(average_precision, rankings, grades)))
        return metrics | {f"{name}, odd half": each[HELD_OUT] for name, each in metrics.items()}

    answers = {system: ours.answers(dataset, index) for system, index in indexes.items()}
    answers["topic-mfi"] = ours.answers(dataset, indexes[ours.PLAIN], "topic-mfi")
    return comparison(
        f"{dataset.name}: {len(dataset.items):,} items, {len(dataset.queries):,} queries",
        {
            system: measured([[result.id for result in results] for results in each])
            for system, each in answers.items()
        },
        {
            peer: measured(peers.rankings(scores, dataset.ids, dataset.depth))
            for peer, scores in peers.all_scores(dataset, work).items()
        },
    )


def toolset(dataset: Dataset, indexes: ours.Indexes, work: Path) -> Table:
    needed = [{item for item, grade in q.grades.items() if grade} for q in dataset.queries]

    def measured(rankings: list[Ranking]) -> dict[str, Array]:
        whole = [each <= set(found) for each, found in zip(needed, rankings, strict=True)]
        metrics = {
            "all in ten": np.array(whole, float),
            "nDCG@10": ndcgs(rankings, dataset.queries),
        }
        return metrics | {f"{name}, odd half": each[HELD_OUT] for name, each in metrics.items()}

    def ids(strategy: str) -> list[Ranking]:
        answers = ours.answers(dataset, indexes[ours.ENCODED], strategy)
        return [[result.id for result in results] for results in answers]

    peer_scores = peers.all_scores(dataset, work)
    others = {peer: peers.rankings(each, dataset.ids, CUTOFF) for peer, each in peer_scores.items()}
    others["hybrid"] = ids("hybrid")
    return comparison(
        f"{dataset.name}: every needed item among the first ten",
        {"toolset": measured(ids("toolset"))},
        {system: measured(rankings) for system, rankings in others.items()},
    )


def ablation(dataset: Dataset, indexes: ours.Indexes) -> Table:
    """In process, since the daemon has no option for weights."""

    def quality(engine: Engine) -> Array:
        queries = dataset.queries
        return ndcgs(
            (engine.recommend(replace(q.query, limit=CUTOFF)).ids for q in queries), queries
        )

    removals = signals.of_files if dataset.asks_by_file else signals.of_texts
    rows: dict[str, dict[str, Figure]] = {}
    for system, index in indexes.items():
        engine = Engine.open(index)
        whole = quality(engine)
        rows.setdefault("all signals", {})[system] = estimate(whole)
        for signal, removed in removals(engine.index).items():
            with removed():
                change = quality(engine) - whole
            rows.setdefault(f"change without {signal}", {})[system] = estimate(change)
    return Table(f"{dataset.name}: nDCG@10 as each signal's weights are set to 0", rows)


def answerability(dataset: Dataset, indexes: ours.Indexes, work: Path) -> Table:
    """How well the top score tells whether a query's relevant item is still in the catalogue."""
    present = set(dataset.ids)
    answerable = np.array(
        [any(q.grades[item] for item in present & q.grades.keys()) for q in dataset.queries]
    )
    tops = {
        system: np.array([found[0].score if found else 0 for found in ours.answers(dataset, index)])
        for system, index in indexes.items()
    }

    def auroc(top_scores: Array, chosen: Array | slice) -> float:
        scores, labels = top_scores[chosen], answerable[chosen]
        wins = mannwhitneyu(scores[labels], scores[~labels]).statistic
        return float(wins / labels.sum() / (~labels).sum())

    variants = [scores.max(axis=1) for scores in peers.bm25_variants(dataset)]
    bm25 = tops["BM25"] = max(variants, key=lambda top_scores: auroc(top_scores, TUNING))
    tops["MiniLM"] = peers.dense(dataset, work).max(axis=1)

    def figures(system: str) -> dict[str, Figure]:
        top, every = tops[system], np.arange(len(answerable))
        row = {"AUROC": estimate(every, lambda chosen: auroc(top, chosen))}
        if system != "BM25":
            row["Lead over BM25"] = estimate(every, lambda c: auroc(top, c) - auroc(bm25, c))
        return row

    title = f"{dataset.name}: {answerable.sum():,} of {len(answerable):,} queries are answerable"
    return Table(title, {system: figures(system) for system in tops})


def together(dataset: Dataset, indexes: ours.Indexes) -> Table:
    """Given a random half of a query's relevant items, rounded down, find the rest."""
    assert dataset.usage
    random, ids = np.random.default_rng(SEED), dataset.ids
    seeds, hidden = [], []
    for judged in dataset.queries:
        used = random.permutation([item for item, grade in judged.grades.items() if grade]).tolist()
        if half := len(used) // 2:
            seeds.append(used[:half])
            hidden.append(dict.fromkeys(used[half:], 1))

    def measured(rankings: list[Ranking]) -> dict[str, Array]:
        pairs = list(zip(rankings, hidden, strict=True))
        return {
            name: np.array([metric(*pair, CUTOFF) for pair in pairs])
            for name, metric in {"recall@10": recall, "nDCG@10": ndcg}.items()
        }

    with ours.served(indexes[ours.PLAIN]) as client:
        replies = [client.recommend(each, strategy="together", limit=CUTOFF) for each in seeds]
    _, baskets = peers.read_usage(dataset.usage, ids)
    given = np.array([np.isin(np.arange(len(ids)), list(map(ids.index, each))) for each in seeds])
    popularity = baskets.sum(axis=0)
    # Popularity, scaled to less than one shared use, breaks the ties.
    co_use = given @ (baskets.T @ baskets) + popularity / (popularity.max() + 1)
    return comparison(
        f"{dataset.name}: the rest of a basket from half of it, {len(seeds):,} baskets",
        {"together": measured([[result.id for result in reply.results] for reply in replies])},
        {
            peer: measured(peers.rankings(scores * ~given, ids, CUTOFF))
            for peer, scores in {"popularity": popularity, "co-use count": co_use}.items()
        },
    )
