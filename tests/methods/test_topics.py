"""Topic models find what was planted."""

import numpy as np
import pytest

from apikin_core.topics.vectors import infer_vector
from tests.indexes import engine_of

STEMS = [
    "ka",
    "lo",
    "mi",
    "nu",
    "po",
    "ru",
    "sa",
    "te",
    "vi",
    "zo",
]  # each topic's words start with its stem
TOGETHER, APART = (0, 1), (2, 3)


@pytest.fixture(scope="module")
def records():
    random = np.random.default_rng(1)
    covariance = np.eye(len(STEMS))
    covariance[TOGETHER] = covariance[TOGETHER[::-1]] = 0.6
    covariance[APART] = covariance[APART[::-1]] = -0.6
    shares = np.exp(random.multivariate_normal(np.zeros(len(STEMS)), 2 * covariance, 1_000))
    endings = [a + b for a in "bdfgk" for b in ("ax", "ox", "ux", "ap", "op", "up")]
    return [
        {
            "id": f"{row:04}",
            "name": "service",
            "description": " ".join(
                STEMS[topic] + random.choice(endings)
                for topic in random.choice(len(STEMS), 50, p=weights / weights.sum())
            ),
        }
        for row, weights in enumerate(shares)
    ]


def planted(collection):
    """For each learned topic, the planted topics of its top words."""
    return [{STEMS.index(word[:2]) for word in words} for words in collection.topic_summary.words]


def test_ctm_recovers_planted_topics_and_correlations(records, tmp_path):
    collection = engine_of(tmp_path, records, topics=10).index.collections["service"]
    found = planted(collection)
    assert sorted(map(sorted, found)) == [[topic] for topic in range(10)]
    order = [found.index({topic}) for topic in range(10)]
    truth = np.eye(10)
    truth[TOGETHER], truth[APART] = 0.6, -0.6
    shown = collection.topic_summary.correlations[np.ix_(order, order)]
    np.testing.assert_allclose(np.triu(shown), truth, atol=0.15)


@pytest.mark.parametrize("model", ["ctm", "lda"])
def test_inference_gives_the_stored_vector(records, tmp_path, model):
    engine = engine_of(tmp_path, records[:150], topics=10, topic_model=model)
    collection = engine.index.collections["service"]
    assert sum(len(topics) == 1 for topics in planted(collection)) >= 3
    for row in range(0, 150, 10):
        inferred = infer_vector(collection, records[row]["description"])
        np.testing.assert_allclose(inferred, collection.topic_vectors[row], atol=1e-5)


def test_the_same_seed_gives_the_same_model_but_a_new_generation(records, tmp_path):
    first, second = (engine_of(tmp_path, records[:150], seed=3) for _ in range(2))
    vectors = [engine.index.collections["service"].topic_vectors for engine in (first, second)]
    np.testing.assert_array_equal(*vectors)
    assert first.generation != second.generation
