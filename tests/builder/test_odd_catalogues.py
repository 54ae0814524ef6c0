"""Catalogues and settings that are unusual, but fair."""

import math

import pytest

from apikin_core.query import Filter
from tests.indexes import ask, engine_of

RECORDS = [
    {"id": "a", "description": "weather forecast", "price": 1, "Format": "PDF"},
    {"id": "b", "description": "weather radar", "price": math.nan},
    {"id": "c#d", "description": "pay card", "price": 3},
]


def test_nan_is_a_missing_number(tmp_path):
    engine = engine_of(tmp_path, RECORDS)
    assert ask(engine, text="weather", filters=[Filter("price", minimum=0)]).ids == ["a"]


def test_a_record_may_state_its_format_in_any_case(tmp_path):
    engine = engine_of(tmp_path, RECORDS)
    assert ask(engine, text="weather", filters=[Filter("format", ["record"])]).ids == ["b"]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_more_topics_and_clusters_than_items(tmp_path):
    engine = engine_of(tmp_path, RECORDS, topics=200, clusters=100, assign=10)
    assert ask(engine, ids=["a"]).ids == ["b"]
    assert engine.info(0).collections[0].cluster_count == 3
