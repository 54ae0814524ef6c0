"""The CTM beside tomotopy's: training time, and nDCG@10 of a ranking by topic cosine alone.

python -m benchmarks.topics JUDGED_SET

Both get the same terms, the same number of topics and one thread. The set's queries are files.
"""

import sys
import time
from copy import copy
from itertools import chain
from pathlib import Path
from statistics import fmean

import numpy as np
import sklearn.decomposition  # noqa: F401  (imports are not part of training)
import tomotopy

from apikin_builder.evaluation.judged import find_catalog, load_judged_set
from apikin_builder.evaluation.metrics import ndcg
from apikin_builder.learn.collection import build_collection
from apikin_builder.learn.taxonomy import Concepts
from apikin_builder.parallel.stages import running_stages
from apikin_builder.read.catalogue import read_catalogue
from apikin_builder.settings import Settings
from apikin_core.arrays import unit_length
from apikin_core.catalog.files import read_description
from apikin_core.names import name_key
from apikin_core.text.analyzer import terms
from apikin_core.text.fields import fields_of
from apikin_core.topics.vectors import infer_vector

SWEEPS = 200


def main(folder: Path) -> None:
    judged = load_judged_set(folder).queries
    services = [read_description(*entry.query.file)[0] for entry in judged]
    queries = [" ".join(chain(*fields_of(each, each))) for each in services]
    with running_stages(lambda *_: None) as stages:
        corpus = read_catalogue([find_catalog(folder)], Settings(encoder="none"), stages)[0][
            "service"
        ]
        kinds = dict.fromkeys(map(name_key, corpus.columns), "categorical")  # topics ignore them
        taxonomy = Concepts({}, set()).taxonomy()
        started = time.perf_counter()
        collection = build_collection("service", copy(corpus), kinds, taxonomy, Settings(), stages)
        our_seconds = time.perf_counter() - started  # with every later stage: an upper bound
    ids, topic_count = corpus.ids, collection.topic_vectors.shape[1]

    def quality(items, asked):
        rankings = np.argsort(-np.inner(unit_length(asked), unit_length(items)), kind="stable")
        return fmean(
            ndcg([ids[row] for row in ranking[:10]], entry.grades, 10)
            for ranking, entry in zip(rankings, judged, strict=True)
        )

    ours = quality(
        collection.topic_vectors, np.array([infer_vector(collection, q) for q in queries])
    )

    peer = tomotopy.CTModel(k=topic_count, tw=tomotopy.TermWeight.IDF, seed=0)
    counts, vocabulary = corpus.counts.weighted_sum(), np.array(corpus.counts.terms)
    for row in counts.toarray().astype(int):
        peer.add_doc(vocabulary.repeat(row).tolist())
    started = time.perf_counter()
    peer.train(SWEEPS, workers=1)
    peer_seconds = time.perf_counter() - started
    asked, _ = peer.infer([peer.make_doc(terms(q)) for q in queries], workers=1)
    theirs = quality(np.array([doc.get_topic_dist() for doc in peer.docs]), np.array(asked))

    print(f"{len(ids):,} services, {topic_count} topics")
    print(f"apikin    {our_seconds:7.2f} s   nDCG@10 {ours:.3f}")
    print(f"tomotopy  {peer_seconds:7.2f} s   nDCG@10 {theirs:.3f}")
    print(f"{peer_seconds / our_seconds:.0f} times faster")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
