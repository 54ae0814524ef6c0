"""Sentence vectors for one collection. What the previous index encoded is not encoded again."""

import hashlib
import math
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from apikin_builder.parallel.stages import Stages
from apikin_core.arrays import Floats, IntLists, grouped, unit_length
from apikin_core.catalog.model import Level
from apikin_core.errors import IndexFileError
from apikin_core.store.layout import EncoderModel, SentenceVectors
from apikin_core.store.reader import open_index
from apikin_core.store.signs import centre_and_signs
from apikin_core.text.encoder import Encoder

PASSAGES_PER_TASK = 1_024
_ITEMS_PER_LIST = 128
_TRAINING_ITEMS_PER_LIST = 24
_MAX_LISTS = 2_048

Codes = NDArray[np.int8]


def previous_vectors(target: Path, model: EncoderModel) -> dict[Level, SentenceVectors]:
    """Those of the index that is about to be replaced, if it is whole and has the same model."""
    try:
        index, _ = open_index(target)
    except IndexFileError:
        return {}
    if index.encoder is None or index.encoder.checksum != model.checksum:
        return {}
    return {
        level: c.sentence_vectors for level, c in index.collections.items() if c.sentence_vectors
    }


def encode_collection(
    passages: Sequence[str],
    model: EncoderModel,
    previous: SentenceVectors | None,
    seed: int,
    stages: Stages,
) -> SentenceVectors:
    digests = b"".join(hashlib.blake2b(text.encode(), digest_size=8).digest() for text in passages)
    fingerprints = np.frombuffer(digests, np.uint64)
    place_of = (
        {key: row for row, key in enumerate(previous.fingerprints.tolist())} if previous else {}
    )
    new = {
        key: text
        for key, text in zip(fingerprints.tolist(), passages, strict=True)
        if key not in place_of
    }
    parts = [previous.codes] if previous else []
    place_of |= {key: place for place, key in enumerate(new, sum(map(len, parts)))}

    texts = list(new.values())
    tasks = [
        texts[start : start + PASSAGES_PER_TASK]
        for start in range(0, len(texts), PASSAGES_PER_TASK)
    ]
    parts += stages.map("Encoding", partial(_encode, model), tasks)
    codes = np.concatenate(parts).take([place_of[key] for key in fingerprints.tolist()], axis=0)
    lengths = np.sqrt(np.einsum("id,id->i", codes, codes, dtype=np.float32))
    centroids, lists = _lists(codes, seed)
    scales = 1 / np.maximum(lengths, 1)
    centre, signs = centre_and_signs(codes, scales, lists.values)
    return SentenceVectors(codes, scales, fingerprints, centroids, lists, centre, signs)


def _encode(model: EncoderModel, passages: list[str]) -> Codes:
    encoder = Encoder(model)
    vectors = np.array([encoder.passage_vector(passage) for passage in passages])
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    codes: Codes = np.rint(vectors * (127 / peaks)).astype(np.int8)
    return codes


def _lists(codes: Codes, seed: int) -> tuple[Floats, IntLists]:
    """Centroids from k-means on a sample, and the items nearest to each."""
    from sklearn.cluster import KMeans  # a second to import, and workers never need it
    from sklearn.exceptions import ConvergenceWarning

    count = min(math.ceil(len(codes) / _ITEMS_PER_LIST), _MAX_LISTS)
    chosen = np.random.default_rng(seed).permutation(len(codes))[: count * _TRAINING_ITEMS_PER_LIST]
    sample = unit_length(codes[chosen].astype(np.float32))
    # The import has only now loaded OpenMP, which would make sums depend on the cores.
    with (
        threadpool_limits(1),
        warnings.catch_warnings(category=ConvergenceWarning, action="ignore"),
    ):
        means = KMeans(count, init="random", n_init=1, max_iter=6, random_state=seed).fit(sample)
    centroids = unit_length(means.cluster_centers_)
    blocks = np.split(codes, range(4_096, len(codes), 4_096))
    nearest = np.concatenate(
        [(block.astype(np.float32) @ centroids.T).argmax(axis=1) for block in blocks]
    )
    return centroids, grouped(nearest, np.arange(len(codes)), count)
