"""Judged requests as training examples: the live ranker's candidates, with their features."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.rank.signals import FIRST_POOL
from apikin_core.rank.strategy import resources_of
from apikin_core.rank.text_kernels import SIGNALS
from apikin_core.rank.text_model import length_share
from apikin_core.store.layout import Index
from apikin_core.text.encoder import Encoder
from benchmarks.requests.sets import Request

Key = tuple[str, str]  # a signal, and one of its features
KEYS = [(signal, name) for signal, names in SIGNALS.items() for name in names]


class Example(NamedTuple):
    source: str  # the set that it is from
    request: Request
    rows: Ints  # the candidates
    features: Mapping[Key, Floats]  # beside `rows`
    length: float  # from 0 for a short request to 1 for a long one
    right: Mask  # beside `rows`


def without_encoder(index: Index) -> Index:
    """What `--encoder none` would have built, as far as texts go."""
    collections = {k: replace(c, sentence_vectors=None) for k, c in index.collections.items()}
    return replace(index, encoder=None, collections=collections)


def examples_of(source: str, index: Index, requests: Iterable[Request]) -> Iterator[Example]:
    encoder = cache(partial(Encoder, index.encoder))
    resources = resources_of(index, encoder)
    for request in requests:
        collection = index.collections[request.level]
        match = resources[request.level].text.gather(request.text)
        rows = match.candidates(FIRST_POOL, None)
        if collection.size <= 2 * FIRST_POOL:
            rows = np.arange(collection.size)
        if not (match.intent.words and len(rows)):
            continue
        table = zip(KEYS, match.features(rows), strict=True)
        features = {key: values for key, values in table if key[1] != "webhook"}
        answers = [row for row in map(collection.ids.find, request.answers) if row is not None]
        length = length_share(len(match.intent.words))
        yield Example(source, request, rows, features, length, np.isin(rows, answers))
