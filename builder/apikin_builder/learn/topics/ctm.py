"""Trains a Correlated Topic Model by variational EM (Blei and Lafferty, 2007).

The E-step is `update_posterior`, the daemon's own inference, over blocks of documents. Each round
resumes from the last round's posterior, so a few steps a round are enough.
"""

import math
import warnings
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from apikin_builder.learn.topics.blocks import as_matrix, split
from apikin_builder.parallel.stages import Stages
from apikin_core.arrays import Floats, Ints
from apikin_core.store.layout import Topics
from apikin_core.topics.inference import Documents, Posterior, prior_posterior, update_posterior

MAX_ROUNDS = 40
TOLERANCE = 1e-3  # converged when a round gains less than this share of the log-likelihood
STEPS_PER_ROUND = 3
START_ITERATIONS = 30
START_DOCUMENTS = 2_048
WORD_SMOOTHING = 0.005  # pseudo-count of each word in each topic
PRIOR_VARIANCE = 0.25
SHRINKAGE = 0.8  # the weight of PRIOR_VARIANCE · I in Σ, which keeps topic mixtures smooth


class _Expectation(NamedTuple):
    posterior: Posterior
    word_counts: Floats
    log_likelihood: float


def train_ctm(documents: Documents, slots: Ints, count: int, seed: int, stages: Stages) -> Topics:
    topics = Topics(
        model="ctm",
        slots=slots,
        word_given_topic=_normalised(_start(as_matrix(documents, slots.max() + 1), count, seed)),
        prior=np.zeros(count, np.float32),
        precision=np.eye(count, dtype=np.float32) / PRIOR_VARIANCE,
    )
    blocks = split(documents)
    posteriors = [prior_posterior(topics, len(block.slots)) for block in blocks]
    previous = -np.inf
    for done in range(MAX_ROUNDS):
        stages.progress("Training topics", done, MAX_ROUNDS)
        tasks = list(zip(blocks, posteriors, strict=True))
        expectations = list(stages.run(partial(_expect, topics), tasks))
        posteriors = [expectation.posterior for expectation in expectations]
        topics = _maximise(topics, expectations)
        likelihood = sum(expectation.log_likelihood for expectation in expectations)
        if likelihood - previous <= TOLERANCE * abs(likelihood):
            break
        previous = likelihood
    stages.progress("Training topics", MAX_ROUNDS, MAX_ROUNDS)
    return topics


def _start(matrix: sparse.csr_array, count: int, seed: int) -> Floats:
    """Word counts by topic from a short NMF, which finds better optima than a random start."""
    from sklearn.decomposition import NMF  # a second to import, and workers never need it
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize

    counts = np.zeros((matrix.shape[1], count), matrix.dtype)
    terms: Ints | slice = slice(None)
    if matrix.shape[0] > START_DOCUMENTS:
        matrix = matrix[:: math.ceil(matrix.shape[0] / START_DOCUMENTS)]
        terms = np.unique(matrix.indices)  # dropping the terms that the sample lacks saves time
        matrix = matrix[:, terms]
    start = "nndsvd" if count < min(matrix.shape) else "random"
    model = NMF(count, init=start, max_iter=START_ITERATIONS, random_state=seed)
    with (
        warnings.catch_warnings(category=ConvergenceWarning, action="ignore"),
        np.errstate(invalid="ignore"),  # an exact fit's error, which is unused, may round below 0
    ):
        shares = model.fit_transform(normalize(matrix))
    counts[terms] = model.components_.T * shares.sum(axis=0)
    return counts * float(matrix.sum() / max(counts.sum(), 1e-12))


def _expect(topics: Topics, task: tuple[Documents, Posterior]) -> _Expectation:
    documents, start = task
    posterior = update_posterior(topics, documents, start, STEPS_PER_ROUND)
    shares = np.exp(posterior.mean)
    shares /= shares.sum(axis=1, keepdims=True)
    likelihoods = np.matvec(topics.word_given_topic.take(documents.slots, axis=0), shares)
    ratios = Documents(documents.slots, documents.weights / likelihoods)
    counts = as_matrix(ratios, len(topics.word_given_topic)).T @ shares * topics.word_given_topic
    return _Expectation(posterior, counts, float((documents.weights * np.log(likelihoods)).sum()))


def _maximise(topics: Topics, expectations: list[_Expectation]) -> Topics:
    means = np.concatenate([e.posterior.mean for e in expectations]).astype(np.float64)
    variances = np.concatenate([e.posterior.variance for e in expectations])
    centred = means - means.mean(axis=0)
    covariance = centred.T @ centred / len(means) + np.diag(variances.mean(axis=0))
    covariance = (1 - SHRINKAGE) * covariance + SHRINKAGE * PRIOR_VARIANCE * np.eye(len(covariance))
    return replace(
        topics,
        word_given_topic=_normalised(np.sum([e.word_counts for e in expectations], axis=0)),
        prior=(means.mean(axis=0) - means.mean()).astype(np.float32),
        precision=np.linalg.inv(covariance).astype(np.float32),
    )


def _normalised(word_counts: Floats) -> Floats:
    smoothed = word_counts + WORD_SMOOTHING
    return np.ascontiguousarray(smoothed / smoothed.sum(axis=0), np.float32)
