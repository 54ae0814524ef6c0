"""The peers. Each gives a score for every query (a row) and item (a column); 0 is no match.

Wherever a peer has a choice to make, it takes what is best on the even-numbered queries.
"""

import json
import re
from collections.abc import Callable, Iterable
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

K1, B = (0.5, 0.9, 1.2, 1.5, 2.0, 3.0), (0.1, 0.3, 0.5, 0.75, 1.0)
RRF_K = 60  # Cormack, Clarke and Büttcher, 2009
VOTERS = 50
_JOINT = re.compile(r"_|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")

Describe = Callable[[Item, Service], str]


def all_scores(dataset: Dataset, work: Path) -> dict[str, Array]:
    words, meaning = bm25(dataset), dense(dataset, work)
    scores = {"BM25": words, "MiniLM": meaning, "RRF": _reciprocal(words) + _reciprocal(meaning)}
    if dataset.usage:
        texts, baskets = read_usage(dataset.usage, dataset.ids)
        scores["usage vote"] = _vote(texts, baskets, _asked(dataset, _full_text))
        scores["popularity"] = np.broadcast_to(baskets.sum(axis=0), words.shape)
    return scores


def rankings(scores: Iterable[Array], ids: list[str], depth: int) -> list[Ranking]:
    def best(row: Array) -> Ranking:
        matches = row.nonzero()[0]
        return [ids[i] for i in matches[np.argsort(-row[matches], kind="stable")[:depth]]]

    return list(map(best, scores))


def bm25(dataset: Dataset) -> Array:
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    items = bm25s.tokenize([_full_text(*pair) for pair in dataset.items], **options)
    queries = bm25s.tokenize(_asked(dataset, _full_text), return_ids=False, **options)

    def scores(k1: float, b: float) -> Array:
        model = bm25s.BM25(k1=k1, b=b)
        model.index(items, show_progress=False)
        return np.array([model.get_scores_from_ids(model.get_tokens_ids(q)) for q in queries])

    return _tuned(dataset, (scores(k1, b) for k1, b in product(K1, B)))


def dense(dataset: Dataset, work: Path) -> Array:
    """Parameters can blur a sentence vector, so MiniLM is tried with and without them."""

    def scores(describe: Describe) -> Array:
        items = minilm.vectors([describe(*pair) for pair in dataset.items], work)
        return minilm.vectors(_asked(dataset, describe), work) @ items.T

    return _tuned(dataset, map(scores, (_full_text, _purpose)))


def read_usage(path: Path, ids: list[str]) -> tuple[list[str], csr_array]:
    """Each use's text, and a row that marks its items."""
    uses = [json.loads(line) for line in path.read_bytes().splitlines()]
    marker = MultiLabelBinarizer(classes=ids, sparse_output=True)
    baskets = csr_array(marker.fit_transform(use["ids"] for use in uses), dtype=np.float32)
    return [_split(use.get("text", "")) for use in uses], baskets


def _vote(texts: list[str], baskets: csr_array, asked: list[str]) -> Array:
    """The uses nearest by TF-IDF cosine vote for their items, each with its cosine squared."""
    tfidf = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit(texts)
    cosines = (tfidf.transform(asked) @ tfidf.transform(texts).T).toarray()
    np.put_along_axis(cosines, np.argsort(-cosines, kind="stable")[:, VOTERS:], 0, axis=1)
    return cosines**2 @ baskets


def _reciprocal(scores: Array) -> Array:
    ranks = np.argsort(-scores, kind="stable").argsort() + 1
    return (scores != 0) / (RRF_K + ranks)


def _tuned(dataset: Dataset, trials: Iterable[Array]) -> Array:
    def quality(scores: Array) -> float:
        return ndcgs(rankings(scores[TUNING], dataset.ids, CUTOFF), dataset.queries[TUNING]).mean()

    return max(trials, key=quality)


def _asked(dataset: Dataset, describe: Describe) -> list[str]:
    return [
        " ".join(describe(service, service) for service in read_description(*query.file))
        if query.file
        else _split(query.text)
        for _, query, _ in dataset.queries
    ]


def _full_text(item: Item, service: Service) -> str:
    """Every text that apikin indexes, and the names of the parameters' ontology concepts."""
    concepts = [iri.rpartition("#")[2] for p in chain(*signature(item)) for iri in p.concepts]
    return _sentences(chain(*fields_of(item, service), concepts))


def _purpose(item: Item, service: Service) -> str:
    fields = fields_of(item, service)
    return _sentences(chain(fields.name, fields.description, fields.context))


def _sentences(texts: Iterable[str]) -> str:
    return _split(". ".join(filter(None, texts)))


def _split(text: str) -> str:
    return _JOINT.sub(" ", text)
