from math import log2

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, ndcg_score, precision_score, recall_score

from apikin_builder.evaluation import metrics

GRADES = {"a": 3, "b": 2, "c": 1, "d": 1, "judged-irrelevant": 0}


@pytest.mark.parametrize("seed", range(20))
def test_standard_metrics_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(2, 40))
    n = int(random.integers(1, size + 1))
    truth = random.choice(4, size, p=[0.55, 0.15, 0.15, 0.15])
    truth[0] = 2
    scores = random.permutation(size)
    ranking = [str(item) for item in np.argsort(-scores)]
    grades = {str(item): int(grade) for item, grade in enumerate(truth)}
    retrieved = scores >= size - n

    assert metrics.standard_scores(ranking, grades, [n]) == pytest.approx(
        {
            f"P@{n}": precision_score(truth > 0, retrieved),
            f"recall@{n}": recall_score(truth > 0, retrieved),
            f"nDCG@{n}": ndcg_score([2**truth - 1], [scores], k=n),
            "MAP": average_precision_score(truth > 0, scores),
        }
    )


def test_a_short_list_pays_for_what_it_misses():
    ideal = 7 + 3 / log2(3) + 1 / 2 + 1 / log2(5)
    assert metrics.standard_scores(["c", "unjudged", "b"], GRADES, [10]) == pytest.approx(
        {"P@10": 0.2, "recall@10": 0.5, "nDCG@10": (1 + 3 / 2) / ideal, "MAP": (1 + 2 / 3) / 4}
    )


def test_the_papers_definitions_look_only_at_what_is_returned():
    assert metrics.paper_scores(["c", "unjudged", "b"], GRADES, [2, 10]) == pytest.approx(
        {"P@2": 1 / 2, "nDCG@2": 1, "P@10": 2 / 3, "nDCG@10": (1 + 3 / 2) / (3 + 1 / log2(3))}
    )


@pytest.mark.parametrize("ranking", [[], ["unjudged", "judged-irrelevant"]])
@pytest.mark.parametrize("score", [metrics.standard_scores, metrics.paper_scores])
def test_finding_nothing_relevant_scores_zero(score, ranking):
    assert set(score(ranking, GRADES, [5]).values()) == {0}


def test_every_query_weighs_the_same_in_the_mean():
    assert metrics.mean_scores([{"MAP": 1.0}, {"MAP": 0.5}, {"MAP": 0.0}]) == {"MAP": 0.5}
