"""Takes a signal out of the live ranker, by setting its weights to 0."""

import csv
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from importlib.resources import files
from unittest.mock import patch

from apikin_core.rank import text_model, weights
from apikin_core.store.layout import Index

_CALIBRATION = "context"  # changes scores, but not their order
_NO_WEIGHT = text_model.Weight(*[0.0] * len(text_model.Weight._fields))

Removals = dict[str, Callable[[], AbstractContextManager[object]]]  # by signal


def of_texts(index: Index) -> Removals:
    """A signal that is taken out still proposes candidates."""
    table = files(text_model.__package__).joinpath(text_model.WEIGHTS_FILE).read_text("utf-8")
    features = defaultdict(list)
    for signal, feature, *_ in list(csv.reader(table.splitlines()))[1:]:
        features[signal].append(feature)
    return {
        signal: partial(patch.dict, text_model.WEIGHTS, dict.fromkeys(names, _NO_WEIGHT))
        for signal, names in features.items()
        if signal != _CALIBRATION and _is_built(signal, index)
    }


def of_files(index: Index) -> Removals:
    return {
        signal: partial(patch.dict, weights.LIKENESS, {signal: 0.0})
        for signal in weights.LIKENESS
        if _is_built(signal, index)
    }


def _is_built(signal: str, index: Index) -> bool:
    has_usage = any(each.usage for each in index.collections.values())
    return {"meaning": index.encoder is not None, "usage": has_usage}.get(signal, True)
