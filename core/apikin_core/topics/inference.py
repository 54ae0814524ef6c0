"""Topic inference: the E-step. One document in the daemon and thousands in the builder run this.

The Correlated Topic Model is Blei and Lafferty's (2007): η ~ N(μ, Σ), and topic shares are
softmax(η). The posterior of η is approximated by N(λ, diag ν²). Nothing here is random.
"""

from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Floats, IntLists, Ints, strongest_first, unit_length
from apikin_core.store.layout import Topics

MAX_TERMS = 64  # a document is its weightiest terms
DOCUMENT_MASS = 12.0  # words that each document counts as: less is smoother, more is peaked
INFERENCE_STEPS = 5
SMOOTHING = 1.0  # the weight of softmax(λ) in a topic vector, beside 1 for the words


class Documents(NamedTuple):
    """Documents × terms, padded with zero weights. `slots` are rows of `word_given_topic`."""

    slots: Ints
    weights: Floats


class Posterior(NamedTuple):
    mean: Floats  # λ, documents × topics
    variance: Floats  # ν²


def documents_of(slots: Ints, rarity: Floats, terms: IntLists, counts: Floats) -> Documents:
    """Weight each document's ascending terms by tf · log(n / nⱼ), and keep the weightiest."""
    term_slots = slots.take(terms.values)
    weights = counts * rarity.take(terms.values) * (term_slots >= 0)
    order, *places = strongest_first(terms, weights, MAX_TERMS)
    cells = tuple(places)
    shape = (len(terms), int(cells[1].max(initial=0)) + 1)
    padded_slots, padded_weights = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    padded_slots[cells], padded_weights[cells] = term_slots.take(order), weights.take(order)
    totals = np.maximum(padded_weights.sum(axis=1, keepdims=True), 1e-12)
    return Documents(padded_slots, padded_weights * (DOCUMENT_MASS / totals))


def topic_vectors(topics: Topics, documents: Documents) -> Floats:
    """The share of each document's words that each topic explains, scaled to unit length.

    These shares separate near items better than softmax(λ), which the prior flattens. That is
    mixed in, so that topics with no words of their own are ordered by correlation.
    """
    if topics.model == "lda":
        shares = _dirichlet_shares(topics, documents)
    else:
        start = prior_posterior(topics, len(documents.slots))
        shares = np.exp(update_posterior(topics, documents, start, INFERENCE_STEPS).mean)
    words = topics.word_given_topic.take(documents.slots, axis=0)
    counts = _topic_counts(words, documents.weights, shares)
    smoothing = SMOOTHING * counts.sum(axis=1, keepdims=True) / shares.sum(axis=1, keepdims=True)
    return unit_length(counts + smoothing * shares)


def assigned_topics(vectors: Floats, assign: int) -> Ints:
    """The `assign` strongest topics of each vector, the strongest first."""
    return (-vectors).argsort(axis=-1, kind="stable")[..., :assign]


def prior_posterior(topics: Topics, count: int) -> Posterior:
    mean = np.tile(topics.prior, (count, 1))
    return Posterior(mean, np.zeros_like(mean))


def update_posterior(
    topics: Topics, documents: Documents, start: Posterior, steps: int
) -> Posterior:
    """Coordinate ascent on the variational bound, for all documents at once."""
    words = topics.word_given_topic.take(documents.slots, axis=0)
    own_precision = topics.precision.diagonal()
    # A diagonal that bounds the precision matrix from above keeps simultaneous steps stable.
    stiffness = np.abs(topics.precision).sum(axis=1) / 2 + own_precision / 2
    mean, variance = start
    for _ in range(steps):
        observed = _topic_counts(words, documents.weights, np.exp(mean))
        expected = np.exp(mean + variance / 2)
        expected *= DOCUMENT_MASS / expected.sum(axis=1, keepdims=True)
        gradient = observed - expected - (mean - topics.prior) @ topics.precision
        mean = mean + gradient / ((observed + expected) / 2 + stiffness)
        variance = 1 / (expected + own_precision)
    return Posterior(mean, variance)


def _topic_counts(words: Floats, weights: Floats, shares: Floats) -> Floats:
    """How much of each document's weight each topic explains: Σₙ wₙ φₙₖ."""
    likelihoods = np.matvec(words, shares)
    counts: Floats = shares * np.vecmat(weights / likelihoods, words)
    return counts


def _dirichlet_shares(topics: Topics, documents: Documents) -> Floats:
    """LDA's shares by EM from the prior. gensim's own inference starts at random."""
    words = topics.word_given_topic.take(documents.slots, axis=0)
    shares: Floats = np.tile(topics.prior, (len(words), 1))
    for _ in range(INFERENCE_STEPS):
        shares = topics.prior + _topic_counts(words, documents.weights, shares)
    return shares
