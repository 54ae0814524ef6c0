"""Whether topics or patterns would improve the default ranking of a service's neighbours.

A query file's namesake in the catalogue is the seed, with that query's judgments. In a set with
usage, each used service is a seed, and those used with it are right.
"""

import json
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from apikin_builder.build import build_index
from apikin_builder.evaluation.judged import find_catalog, load_judged_set
from apikin_builder.evaluation.metrics import ndcg
from apikin_builder.settings import Settings
from apikin_core.engine import Engine
from apikin_core.query import Query
from apikin_core.topics.mfi import companions
from benchmarks.quality.sets import CUTOFF

RERANKED = 100
WEIGHTS = 0.1, 0.4  # in the units of rank/weights.py
Seeds = dict[str, dict[str, int]]  # each seed's grades


def report(folder: Path) -> None:
    variants = {"by words": Settings(encoder="none")}
    if (folder / "ontology").exists():
        variants = {
            "with concepts": Settings(encoder="none", taxonomy=folder / "ontology"),
            "without": Settings(
                encoder="none", kinds=(("inputs", "categorical"), ("outputs", "categorical"))
            ),
        }
    for name, settings in variants.items():
        with tempfile.TemporaryDirectory() as scratch:
            build_index([find_catalog(folder)], Path(scratch, "index"), settings)
            print(f"  {name}")
            measure(Engine.open(Path(scratch, "index")), seeds_of(folder))


def seeds_of(folder: Path) -> Seeds:
    seeds: Seeds = defaultdict(dict)
    if (folder / "usage.jsonl").exists():
        for line in (folder / "usage.jsonl").read_text().splitlines():
            for seed in (ids := json.loads(line)["ids"]):
                seeds[seed] |= dict.fromkeys(ids, 1)
    else:
        queries = load_judged_set(folder).queries
        seeds = {query.file.name: dict(grades) for _, query, grades in queries if query.file}
    for seed, grades in seeds.items():
        grades.pop(seed, None)
    return {seed: grades for seed, grades in seeds.items() if any(grades.values())}


def measure(engine: Engine, seeds: Seeds) -> None:
    services, figures = engine.index.collections["service"], defaultdict(list)
    for seed, grades in seeds.items():
        answer = engine.recommend(Query(ids=[seed], limit=RERANKED, collapse=False))
        own, *rows = map(services.ids.find, [seed, *answer.ids])
        additions = {
            "cosine": services.topic_vectors[rows] @ services.topic_vectors[own],
            "pattern": np.isin(rows, companions(services.patterns.tree, own)),
        }
        figures["hybrid"].append(ndcg(answer.ids, grades, CUTOFF))
        for name, addition in additions.items():
            for weight in WEIGHTS:
                totals = np.arctanh(answer.scores) + weight * addition
                ranking = [answer.ids[place] for place in np.argsort(-totals, kind="stable")]
                figures[f"+ {weight} {name}"].append(ndcg(ranking, grades, CUTOFF))
        alone = engine.recommend(Query(ids=[seed], strategy="topic-mfi", collapse=False))
        figures["topic-mfi"].append(ndcg(alone.ids, grades, CUTOFF))
    for name, values in figures.items():
        gains = np.subtract(values, figures["hybrid"])
        margin = 1.96 * gains.std() / np.sqrt(len(gains))
        print(f"    {name:14} {np.mean(values):.3f}  {gains.mean():+.3f} ± {margin:.3f}")
    print(f"    {len(seeds):,} seeds")
