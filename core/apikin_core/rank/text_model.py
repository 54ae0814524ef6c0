"""The fitted model of texts: from features to the log-odds that an item does the job.

It is linear. Each feature has one weight for short requests and one for long ones, blended by the
request's length, both with and without sentence vectors. `python -m benchmarks.fit` writes them.
"""

import csv
from collections.abc import Mapping
from importlib.resources import files
from typing import NamedTuple

WEIGHTS_FILE = "text_weights.csv"
_SHORT_WORDS, _LONG_WORDS = 4, 14  # stop words aside


class Weight(NamedTuple):
    words_short: float
    words_long: float
    meaning_short: float
    meaning_long: float


def _load() -> dict[str, Weight]:
    _, *rows = csv.reader(files(__package__).joinpath(WEIGHTS_FILE).read_text("utf-8").splitlines())
    return {feature: Weight(*map(float, weights)) for _, feature, *weights in rows}


WEIGHTS = _load()


def length_share(word_count: int) -> float:
    """From 0 for a short request to 1 for a long one."""
    return min(max((word_count - _SHORT_WORDS) / (_LONG_WORDS - _SHORT_WORDS), 0), 1)


def weights_for(length: float, with_meaning: bool) -> Mapping[str, float]:
    first = 2 * with_meaning
    return {name: w[first] + length * (w[first + 1] - w[first]) for name, w in WEIGHTS.items()}
