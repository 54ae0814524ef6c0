"""The fitted model of texts: from features to the log-odds that an item does the job.

It is linear. Each feature has one weight for short requests and one for long ones, blended by the
request's length, both with and without sentence vectors. `python -m benchmarks.fit` writes them.
"""

import csv
from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from apikin_core.arrays import Floats
from apikin_core.rank.text_kernels import FEATURES

WEIGHTS_FILE = "text_weights.csv"
_WEBHOOK = -5  # not fitted: what nobody can call does no job, unless events are asked for
_SHORT_WORDS, _LONG_WORDS = 4, 14  # stop words aside


def length_share(word_count: int) -> float:
    """From 0 for a short request to 1 for a long one."""
    return min(max((word_count - _SHORT_WORDS) / (_LONG_WORDS - _SHORT_WORDS), 0), 1)


def _load() -> Floats:
    _, *rows = csv.reader(files(__package__).joinpath(WEIGHTS_FILE).read_text("utf-8").splitlines())
    by_feature: dict[str, Sequence[object]] = {feature: weights for _, feature, *weights in rows}
    by_feature["webhook"] = [_WEBHOOK] * 4
    table = np.array([by_feature[name] for name in FEATURES], np.float32).T
    short, long = table[::2, None], table[1::2, None]
    shares = np.array([length_share(count) for count in range(_LONG_WORDS + 1)], np.float32)
    return np.ascontiguousarray(short + shares[:, None] * (long - short))


WEIGHTS = _load()  # without and with meaning × the request's words × FEATURES


def weights_for(word_count: int, with_meaning: bool) -> Floats:
    weights: Floats = WEIGHTS[int(with_meaning), min(word_count, _LONG_WORDS)]
    return weights
