"""`topic-mfi` with default settings, beside the topic cosine over all items."""

from pathlib import Path

import numpy as np

from apikin_builder.learn.patterns import mine_patterns
from apikin_builder.settings import Settings
from apikin_core.arrays import Floats, Ints
from apikin_core.rank.strategies.topic_mfi import rank_by_patterns
from benchmarks.quality.sets import CUTOFF, ndcgs
from benchmarks.topics.catalogue import Catalogue, load

SEEDS = range(5)


def report(folder: Path) -> None:
    catalogue = load(folder)
    counts, figures = catalogue.counts, []
    for seed in SEEDS:
        settings = Settings(seed=seed)
        topics = counts.train(settings)
        items, asked = (counts.vectors(topics, each) for each in (counts.matrix, catalogue.asked))
        patterns = mine_patterns(items, settings.assign, settings.min_support(len(items)))
        found = [rank_by_patterns(patterns, items, vector)[0] for vector in asked]
        figures.append((_quality(catalogue, found), cosine_quality(catalogue, items, asked)))
    for name, values in zip(("topic-mfi", "cosine"), np.transpose(figures), strict=True):
        print(f"  {name:10} {values.mean():.3f}   by seed:", *(f"{each:.3f}" for each in values))


def cosine_quality(catalogue: Catalogue, items: Floats, asked: Floats) -> float:
    """Both are of unit length."""
    return _quality(catalogue, [np.argsort(-(items @ each), kind="stable") for each in asked])


def _quality(catalogue: Catalogue, rankings: list[Ints]) -> float:
    named = ([catalogue.ids[row] for row in rows[:CUTOFF]] for rows in rankings)
    return float(ndcgs(named, catalogue.queries).mean())
