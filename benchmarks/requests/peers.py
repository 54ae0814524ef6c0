"""BM25, MiniLM and their fusion, with versions folded as apikin folds them.

The rankings of every BM25 setting are cached, so new judgments retune it at no cost.
"""

import hashlib
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import bm25s
import numpy as np
import Stemmer

from apikin_core.arrays import Floats, Ints
from apikin_core.catalog.model import Level
from benchmarks.quality import minilm
from benchmarks.quality.words import split
from benchmarks.requests.documents import Documents, save
from benchmarks.requests.results import TOP, Outcome, Outcomes, Result
from benchmarks.requests.sets import Request

DEPTH = 100
RRF_K = 60  # Cormack, Clarke and Büttcher, 2009
FIELDS, K1, B = ("short", "full"), (0.3, 0.7, 1.2, 2.0), (0.3, 0.75, 1.0)
_BEFORE_FOLDING = 30 * DEPTH


class Setting(NamedTuple):
    fields: str
    k1: float
    b: float
    once: bool  # whether a word that a request repeats counts once

    def __str__(self) -> str:
        repeats = "once" if self.once else "each time"
        return f"{self.fields} text, k1 {self.k1}, b {self.b}, a repeated word counted {repeats}"


SETTINGS = [Setting(*values) for values in product(FIELDS, K1, B, (False, True))]

Rankings = dict[str, list[Ints]]  # by a request's text, the best rows under each setting


class Peers:
    def __init__(
        self,
        catalogue: str,
        documents: Mapping[Level, Documents],
        requests: Sequence[Request],
        work: Path,
    ) -> None:
        """Ranks for all of `requests`, unless `work` has that already."""
        self._catalogue = catalogue
        self._documents = documents
        self._words: dict[Level, Rankings] = {}
        self._meaning: dict[Level, Rankings] = {}
        self._members: dict[Level, dict[int, list[str]]] = {}
        for level, each in documents.items():
            texts = [request.text for request in requests if request.level == level]
            grid = hashlib.sha256(repr(SETTINGS).encode()).hexdigest()[:8]
            stem = f"{catalogue}.{level}.{each.digest}"
            self._words[level] = _cached(work / f"{stem}.bm25-{grid}.pickle", _bm25, each, texts)
            self._meaning[level] = _cached(
                work / f"{stem}.minilm.pickle", lambda d, t: _dense(d, t, work), each, texts
            )
            members = self._members[level] = defaultdict(list)
            for item, group in zip(each.items, each.groups.tolist(), strict=True):
                members[group].append(item.id)

    def tuned(self, requests: Sequence[Request]) -> Setting:
        """The setting with the most right first results, and then the most in the top five."""
        counts = np.zeros((len(SETTINGS), 2), int)
        groups = {
            level: {item: group for group, ids in members.items() for item in ids}
            for level, members in self._members.items()
        }
        for request in requests:
            right = {groups[request.level].get(item) for item in request.answers}
            group_of = self._documents[request.level].groups
            for count, rows in zip(counts, self._words[request.level][request.text], strict=True):
                hits = [group in right for group in group_of[rows[:TOP]].tolist()]
                count += any(hits[:1]), any(hits)
        return SETTINGS[max(range(len(SETTINGS)), key=lambda number: counts[number].tolist())]

    def outcomes(self, requests: Sequence[Request], setting: Setting) -> Outcomes:
        found: Outcomes = defaultdict(list)
        for request in requests:
            level = request.level
            words = self._words[level][request.text][SETTINGS.index(setting)]
            (meaning,) = self._meaning[level][request.text]
            fused = _fused([words, meaning], self._documents[level].groups)
            for peer, rows in {"BM25": words, "MiniLM": meaning, "RRF": fused}.items():
                results = [self._result(level, row) for row in rows[:TOP]]
                found[peer].append(Outcome(self._catalogue, request, results))
        return found

    def _result(self, level: Level, row: int) -> Result:
        items, groups, _ = self._documents[level]
        return Result(tuple(dict.fromkeys([items[row].id, *self._members[level][groups[row]]])))


def _cached(
    path: Path,
    rank: Callable[[Documents, list[str]], Rankings],
    documents: Documents,
    texts: Sequence[str],
) -> Rankings:
    rankings: Rankings = pickle.loads(path.read_bytes()) if path.exists() else {}
    if missing := [text for text in dict.fromkeys(texts) if text not in rankings]:
        rankings |= rank(documents, missing)
        save(path, rankings)
    return rankings


def _bm25(documents: Documents, texts: list[str]) -> Rankings:
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    asked = bm25s.tokenize(list(map(split, texts)), return_ids=False, **options)

    def models() -> Iterator[bm25s.BM25]:
        for fields in FIELDS:
            items = bm25s.tokenize([getattr(item, fields) for item in documents.items], **options)
            for k1, b in product(K1, B):
                model = bm25s.BM25(k1=k1, b=b)
                model.index(items, show_progress=False)
                yield model

    def best(model: bm25s.BM25, words: list[str]) -> Ints:
        return _best(model.get_scores_from_ids(model.get_tokens_ids(words)), documents.groups)

    rankings: Rankings = {text: [] for text in texts}
    for model in models():  # in the order of SETTINGS
        for text, words in zip(texts, asked, strict=True):
            rows, distinct = best(model, words), list(dict.fromkeys(words))
            rankings[text] += rows, rows if distinct == words else best(model, distinct)
    return rankings


def _dense(documents: Documents, texts: list[str], work: Path) -> Rankings:
    vectors = minilm.vectors([*map(split, texts), *(i.passage for i in documents.items)], work)
    asked, items = vectors[: len(texts)], vectors[len(texts) :]
    return {
        text: [_best(items @ vector, documents.groups)]
        for text, vector in zip(texts, asked, strict=True)
    }


def _best(scores: Floats, groups: Ints) -> Ints:
    """The best row of each of the best groups. What scores 0 or less is no match."""
    rows = (scores > 0).nonzero()[0]
    if len(rows) > _BEFORE_FOLDING:
        matches = scores[rows]
        rows = rows[matches >= np.partition(matches, -_BEFORE_FOLDING)[-_BEFORE_FOLDING]]
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    _, firsts = np.unique(groups[rows], return_index=True)
    return rows[np.sort(firsts)[:DEPTH]].astype(np.int32)


def _fused(rankings: Sequence[Ints], groups: Ints) -> list[int]:
    scores: dict[int, float] = defaultdict(float)
    shown: dict[int, int] = {}
    for rows in rankings:
        for rank, (row, group) in enumerate(zip(rows, groups[rows].tolist(), strict=True), 1):
            scores[group] += 1 / (RRF_K + rank)
            shown.setdefault(group, row)
    return [shown[group] for group in sorted(scores, key=scores.__getitem__, reverse=True)]
