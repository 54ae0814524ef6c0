"""Whether the CTM's Σ is right where the truth is known, and useful where it is not."""

from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy import sparse
from scipy.special import softmax

from apikin_builder.learn.topics import ctm
from apikin_builder.settings import Settings
from apikin_core.arrays import Floats, Ragged
from apikin_core.store.layout import Topics
from apikin_core.topics.inference import documents_of, prior_posterior, update_posterior
from benchmarks.topics.catalogue import Counts, load

PLANTED = 0.6
DOCUMENTS, WORDS_EACH, WORDS_PER_TOPIC, VARIANCE = 2_000, 50, 30, 2
HELD_OUT_EVERY = 5
CONVERGED_STEPS = 50


def report_planted() -> None:
    for count in 6, 10, 20:
        truth = np.eye(count)
        truth[[0, 1, 2, 3], [1, 0, 3, 2]] = PLANTED, PLANTED, -PLANTED, -PLANTED
        found = np.array([_recovered(truth, seed) for seed in range(5)])
        errors = np.abs(found - truth)
        print(
            f"{count} topics: {found[:, 0, 1].mean():+.2f} and {found[:, 2, 3].mean():+.2f}; worst "
            f"error {errors[:, [0, 2], [1, 3]].max():.2f} in those, {errors.max():.2f} in any pair"
        )


def _recovered(truth: Floats, seed: int) -> Floats:
    count, random = len(truth), np.random.default_rng(seed)
    logits = random.multivariate_normal(np.zeros(count), VARIANCE * truth, DOCUMENTS)
    chances = softmax(logits, axis=1).repeat(WORDS_PER_TOPIC, axis=1) / WORDS_PER_TOPIC
    matrix = sparse.csr_array(random.multinomial(WORDS_EACH, chances).astype(np.float32))
    rarity = np.log(DOCUMENTS / np.bincount(matrix.indices)).astype(np.float32)
    topics = Counts(matrix, rarity, rarity > 0).train(Settings(topics=count, seed=seed))
    order = topics.word_given_topic.reshape(count, -1, count).sum(axis=1).argmax(axis=1)
    return _correlations(topics)[np.ix_(order, order)]


def _correlations(topics: Topics) -> Floats:
    covariance = ctm.topic_covariance(topics)
    return covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))


def report_held_out(folder: Path) -> None:
    """Document completion: half of an unseen item's terms predict the other half."""
    counts = load(folder).counts
    unseen = np.arange(counts.matrix.shape[0]) % HELD_OUT_EVERY == 0
    training = counts._replace(matrix=counts.matrix[~unseen])
    full, learned = training.train(Settings()), ctm._covariance
    with patch.object(ctm, "_covariance", lambda *given: np.diag(learned(*given).diagonal())):
        diagonal = training.train(Settings())
    ours, plain = (_completion(t, counts.rarity, counts.matrix[unseen]) for t in (full, diagonal))
    gains, sizes = ours - plain, np.abs(_correlations(full)[np.triu_indices(len(full.prior), 1)])
    print(
        f"  log-likelihood a word: full {ours.mean():.3f}, diagonal {plain.mean():.3f}, "
        f"gain {gains.mean():.3f} ± {1.96 * gains.std() / np.sqrt(len(gains)):.3f}\n"
        f"  size of correlations: mean {sizes.mean():.2f}, greatest {sizes.max():.2f}"
    )


def _completion(topics: Topics, rarity: Floats, matrix: sparse.csr_array) -> Floats:
    """For each document, the mean log-likelihood of its hidden words."""
    terms = Ragged(matrix.indptr, matrix.indices)
    slots, weights = documents_of(topics.slots, rarity, terms, matrix.data)
    seen = weights * (np.random.default_rng(0).random(weights.shape) < 0.5)
    words, hidden = topics.word_given_topic[slots], weights - seen
    start = prior_posterior(topics, len(slots))
    shares = softmax(update_posterior(topics, words, seen, start, CONVERGED_STEPS).mean, axis=1)
    totals, sizes = (hidden * np.log(np.matvec(words, shares))).sum(axis=1), hidden.sum(axis=1)
    return totals[sizes > 0] / sizes[sizes > 0]
