"""The peers. Each gives a score for every query (a row) and item (a column); 0 is no match.

Each peer's settings are tuned on the even-numbered queries. For the peers that match words, one
setting is whether a word that a query repeats counts each time or once, as it does in apikin.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, product
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MultiLabelBinarizer

from apikin_builder.evaluation.metrics import Ranking
from apikin_core.catalog.files import read_description
from apikin_core.catalog.model import Item, Service
from apikin_core.text.fields import fields_of, signature
from benchmarks.quality import minilm
from benchmarks.quality.sets import CUTOFF, TUNING, Array, Dataset, ndcgs
from benchmarks.quality.words import sentences, split

K1, B = (0.5, 0.9, 1.2, 1.5, 2.0, 3.0), (0.1, 0.3, 0.5, 0.75, 1.0)
RRF_K = 60  # Cormack, Clarke and Büttcher, 2009
VOTERS = 50

Describe = Callable[[Item, Service], str]


def all_scores(dataset: Dataset, work: Path) -> dict[str, Array]:
    words, meaning = bm25_variants(dataset), dense(dataset, work)
    scores = {
        "BM25": _tuned(dataset, words),
        "MiniLM": meaning,
        "RRF": _tuned(dataset, (_reciprocal(each) + _reciprocal(meaning) for each in words)),
    }
    if dataset.usage:
        texts, baskets = read_usage(dataset.usage, dataset.ids)
        scores["usage vote"] = _tuned(
            dataset, _votes(texts, baskets, _query_texts(dataset, _full_text))
        )
        scores["popularity"] = np.broadcast_to(baskets.sum(axis=0), meaning.shape)
    return scores


def rankings(scores: Iterable[Array], ids: list[str], depth: int) -> list[Ranking]:
    def best(row: Array) -> Ranking:
        matches = row.nonzero()[0]
        return [ids[i] for i in matches[np.argsort(-row[matches], kind="stable")[:depth]]]

    return list(map(best, scores))


def bm25_variants(dataset: Dataset) -> list[Array]:
    """With repeated query words counted each time, and once. Each has its own best k1 and b."""
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    items = bm25s.tokenize([_full_text(*pair) for pair in dataset.items], **options)
    queries = bm25s.tokenize(_query_texts(dataset, _full_text), return_ids=False, **options)

    models = [bm25s.BM25(k1=k1, b=b) for k1, b in product(K1, B)]
    for model in models:
        model.index(items, show_progress=False)

    def scores(model: bm25s.BM25, asked: list[list[str]]) -> Array:
        return np.array([model.get_scores_from_ids(model.get_tokens_ids(q)) for q in asked])

    distinct = [list(dict.fromkeys(words)) for words in queries]
    return [
        _tuned(dataset, (scores(model, asked) for model in models)) for asked in (queries, distinct)
    ]


def dense(dataset: Dataset, work: Path) -> Array:
    """Parameters can dilute an embedding, so MiniLM is tried with and without them."""

    def scores(describe: Describe) -> Array:
        items = minilm.vectors([describe(*pair) for pair in dataset.items], work)
        return minilm.vectors(_query_texts(dataset, describe), work) @ items.T

    return _tuned(dataset, map(scores, (_full_text, _purpose)))


def read_usage(path: Path, ids: list[str]) -> tuple[list[str], csr_array]:
    """Each use's text, and a row that marks its items."""
    uses = [json.loads(line) for line in path.read_bytes().splitlines()]
    marker = MultiLabelBinarizer(classes=ids, sparse_output=True)
    baskets = csr_array(marker.fit_transform(use["ids"] for use in uses), dtype=np.float32)
    return [split(use.get("text", "")) for use in uses], baskets


def _votes(texts: list[str], baskets: csr_array, asked: list[str]) -> Iterator[Array]:
    """The uses nearest by TF-IDF cosine vote for their items, each with its cosine squared.

    Yields the scores with repeated query words counted each time, and then once.
    """
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit(texts)
    uses, words_of = tfidf.transform(texts), tfidf.build_analyzer()
    distinct = [" ".join(dict.fromkeys(words_of(text))) for text in asked]
    for queries in asked, distinct:
        cosines = (tfidf.transform(queries) @ uses.T).toarray()
        np.put_along_axis(cosines, np.argsort(-cosines, kind="stable")[:, VOTERS:], 0, axis=1)
        yield cosines**2 @ baskets


def _reciprocal(scores: Array) -> Array:
    ranks = np.argsort(-scores, kind="stable").argsort() + 1
    return (scores != 0) / (RRF_K + ranks)


def _tuned(dataset: Dataset, trials: Iterable[Array]) -> Array:
    def quality(scores: Array) -> float:
        return ndcgs(rankings(scores[TUNING], dataset.ids, CUTOFF), dataset.queries[TUNING]).mean()

    return max(trials, key=quality)


def _query_texts(dataset: Dataset, describe: Describe) -> list[str]:
    return [
        " ".join(describe(service, service) for service in read_description(*query.file))
        if query.file
        else split(query.text)
        for _, query, _ in dataset.queries
    ]


def _full_text(item: Item, service: Service) -> str:
    """Every text that apikin indexes, and the names of the parameters' ontology concepts."""
    concepts = [iri.rpartition("#")[2] for p in chain(*signature(item)) for iri in p.concepts]
    return sentences(chain(*fields_of(item, service), concepts))


def _purpose(item: Item, service: Service) -> str:
    fields = fields_of(item, service)
    return sentences(chain(fields.name, fields.description, fields.context))
