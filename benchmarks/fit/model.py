"""Fits one set of weights both to order each request's candidates and to give chances.

The loss is a softmax over each request's candidates, plus a logistic loss on its first results.
Those are the first under the weights of the round before, so there are two rounds.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from apikin_core.arrays import Floats, Ints, offsets
from benchmarks.fit.examples import Example, Key

Weights = dict[Key, tuple[float, float]]  # for short and for long requests

SHARPNESS = 2.2  # of the softmax: a candidate's rivals are told apart better than chances say
CALIBRATION = 1.0  # the weight of the logistic loss
RIDGE = 1.5e-4
TIE = 8e-4  # pulls a feature's two weights together
CONTEXT_RIDGE = 0.05  # the share of both that applies to offsets, which must be large
CALIBRATED_RANKS = 3
RIVALS = 80  # candidates that the second round keeps
SIZE_POWER = 0.5  # a group of n requests counts as n to this power
ABSENT_FACTOR = 2.0  # requests that nothing answers are rarer in the data than in use
# These can only count against an item, and all others only for it, so every weight can be read.
LEAST_PENALTY = 0.15  # each must at least decide between items that are otherwise alike
PENALTIES = {
    *("other effect", "unasked read", "unasked delete", "one for a list", "a list for one"),
    *("word unexplained", "deprecated", "superseded", "depth", "service size"),
}


def fit(examples: Sequence[Example]) -> Weights:
    first = _minimised(examples, calibration=0)
    return _minimised([leading(example, first) for example in examples], CALIBRATION)


def log_odds(weights: Weights, example: Example) -> Floats:
    pairs = np.array([weights.get(key, (0, 0)) for key in example.features])
    return pairs @ [1 - example.length, example.length] @ np.array(list(example.features.values()))


def leading(example: Example, weights: Weights) -> Example:
    """The example with its best candidates first, and of the rest only the right ones."""
    order = (-log_odds(weights, example)).argsort(kind="stable")
    kept = order[(np.arange(len(order)) < RIVALS) | example.right[order]]
    features = {key: values[kept] for key, values in example.features.items()}
    return example._replace(rows=example.rows[kept], right=example.right[kept], features=features)


def _minimised(examples: Sequence[Example], calibration: float) -> Weights:
    keys = list(dict.fromkeys(key for example in examples for key in example.features))
    table = np.concatenate([_table(example, keys) for example in examples])
    losses = _Losses(examples)
    length = np.array([example.length for example in examples], np.float32)[losses.owner]

    firmness = np.array([CONTEXT_RIDGE if signal == "context" else 1 for signal, _ in keys])

    def objective(flat: Floats) -> tuple[float, Floats]:
        pair = flat.reshape(2, -1)
        short, long = pair.astype(np.float32) @ table.T
        scores = (short + length * (long - short)).astype(np.float64)
        order, order_slopes = losses.softmax(SHARPNESS * scores)
        chance, chance_slopes = losses.logistic(scores)
        slopes = SHARPNESS * order_slopes + calibration * chance_slopes
        gradient = np.array([slopes * (1 - length), slopes * length], np.float32) @ table
        gap = pair - pair[::-1]
        penalty = (firmness * (RIDGE * pair**2 + TIE * gap**2 / 2)).sum()
        gradient = gradient + 2 * firmness * (RIDGE * pair + TIE * gap)
        return order + calibration * chance + penalty, gradient.ravel()

    bounds = [
        (None, None)
        if signal == "context"
        else (None, -LEAST_PENALTY)
        if name in PENALTIES
        else (0, None)
        for signal, name in keys
    ]
    start = np.zeros(2 * len(keys))
    found = minimize(objective, start, jac=True, bounds=2 * bounds, options={"ftol": 1e-7})
    return dict(zip(keys, map(tuple, found.x.reshape(2, -1).T.tolist()), strict=True))


class _Losses:
    """Each takes all candidates' scores, and gives its value and its slope by each score."""

    def __init__(self, examples: Sequence[Example]) -> None:
        sizes = [len(example.rows) for example in examples]
        self._starts = offsets(sizes)[:-1]
        self.owner: Ints = np.repeat(np.arange(len(examples)), sizes)
        self._right = np.concatenate([example.right for example in examples])
        self._best = np.concatenate(list(map(_preferred, examples)))
        importance = _importance(examples)
        answers = np.bincount(self.owner, self._best)
        # One right answer will do for a request of ours. Other sets' requests need each of theirs.
        is_ours = np.array([bool(example.request.kind) for example in examples])
        self._any_one = importance * is_ours * (answers > 0)
        self._needed = (self._best & ~is_ours[self.owner]).nonzero()[0]
        self._each = (importance / np.maximum(answers, 1))[self.owner[self._needed]]
        ranks = np.arange(len(self.owner)) - self._starts[self.owner] + 1
        self._first = (ranks <= CALIBRATED_RANKS).nonzero()[0]
        self._first_weights = importance[self.owner[self._first]] / ranks[self._first] ** 2

    def softmax(self, scores: Floats) -> tuple[float, Floats]:
        owner, best = self.owner, self._best
        odds = np.exp(scores - np.maximum.reduceat(scores, self._starts)[owner])
        good, bad = (np.add.reduceat(odds * mask, self._starts) + 1e-30 for mask in (best, ~best))
        value = self._any_one @ np.log1p(bad / good)
        slopes = odds * (
            (self._any_one / (good + bad))[owner] - best * (self._any_one / good)[owner]
        )
        own, rivals = odds[self._needed] + 1e-30, bad[owner[self._needed]]
        value += self._each @ np.log1p(rivals / own)
        slopes[self._needed] -= self._each * rivals / (own + rivals)
        shared = np.bincount(owner[self._needed], self._each / (own + rivals), len(bad))
        return value, slopes + odds * ~best * shared[owner]

    def logistic(self, scores: Floats) -> tuple[float, Floats]:
        first, right = scores[self._first], self._right[self._first]
        slopes = np.zeros(len(scores))
        slopes[self._first] = self._first_weights * (expit(first) - right)
        return self._first_weights @ np.logaddexp(0, np.where(right, -first, first)), slopes


def _table(example: Example, keys: Sequence[Key]) -> Floats:
    absent = np.zeros(len(example.rows), np.float32)
    return np.array([example.features.get(key, absent) for key in keys]).T


def _preferred(example: Example) -> Floats:
    """Where there is a current answer, a deprecated or superseded one should rank below it."""
    stale = example.features["standing", "deprecated"] + example.features["standing", "superseded"]
    return example.right & (stale <= stale[example.right].min(initial=2))


def _importance(examples: Sequence[Example]) -> Floats:
    """Each other set, and each kind of our requests, is a group. The result adds up to 1."""
    groups = [example.request.kind or example.source for example in examples]
    sizes = Counter(groups)
    factors = np.where(np.array(groups) == "absent", ABSENT_FACTOR, 1)
    importance = factors * [sizes[group] ** (SIZE_POWER - 1) for group in groups]
    return importance / importance.sum()
