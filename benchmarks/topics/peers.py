"""The CTM beside gensim's LDA and tomotopy's CTM, with the same words and number of topics.

Times are CPU time. Coherence is gensim's NPMI of each topic's ten top words, with the whole item as
the window, since the order of words is not kept.
"""

import time
from pathlib import Path

import numpy as np
import sklearn.decomposition  # noqa: F401  (imports are not part of training)
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel
from scipy import sparse

from apikin_builder.settings import Settings
from apikin_core.arrays import unit_length
from benchmarks.topics.catalogue import load
from benchmarks.topics.ranking import cosine_quality

SWEEPS = 200
TOP_WORDS = 10


def report(folder: Path) -> None:
    import tomotopy  # only this study needs it

    catalogue = load(folder)
    counts = catalogue.counts

    def texts_of(matrix: sparse.csr_array) -> list[list[str]]:
        words = np.flatnonzero(counts.plain)
        return [
            words.repeat(row).astype(str).tolist() for row in matrix[:, words].toarray().astype(int)
        ]

    texts = texts_of(counts.matrix)
    distinct = [list(dict.fromkeys(text)) for text in texts]
    whole = {
        "texts": distinct,
        "dictionary": Dictionary(texts),
        "window_size": max(map(len, distinct)),
    }

    def show(name, seconds, top_words, items, asked):
        npmi = CoherenceModel(topics=top_words, coherence="c_npmi", processes=1, **whole)
        quality = cosine_quality(catalogue, unit_length(items), unit_length(asked))
        figures = f"{seconds:6.2f} s   NPMI {npmi.get_coherence():.3f}   nDCG@10 {quality:.3f}"
        print(f"  {name:9}{figures}", flush=True)

    for model in "ctm", "lda":
        started = time.process_time()
        topics = counts.train(Settings(topic_model=model))
        seconds = time.process_time() - started
        best = np.argsort(-topics.word_given_topic, axis=0)[:TOP_WORDS].T
        top_words = np.flatnonzero(topics.slots >= 0)[best].astype(str).tolist()
        vectors = (counts.vectors(topics, each) for each in (counts.matrix, catalogue.asked))
        show(model, seconds, top_words, *vectors)

    peer = tomotopy.CTModel(k=len(topics.prior), tw=tomotopy.TermWeight.IDF, seed=0)
    for text in texts:
        peer.add_doc(text)
    started = time.process_time()
    peer.train(SWEEPS, workers=1)
    seconds = time.process_time() - started
    top_words = [[word for word, _ in peer.get_topic_words(k, TOP_WORDS)] for k in range(peer.k)]
    asked, _ = peer.infer(list(map(peer.make_doc, texts_of(catalogue.asked))), workers=1)
    items = [doc.get_topic_dist() for doc in peer.docs]
    show("tomotopy", seconds, top_words, np.sqrt(items), np.sqrt(asked))  # roots, as ours are
