"""An engine is shared between threads, and unmaps its file as soon as it is dropped."""

import gc
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from apikin_core.engine import Engine
from apikin_core.errors import QueryError, UnknownItemError
from apikin_core.query import Query
from tests.indexes import ask
from tests.rank.generated import DRAFT, PROFILE, QUERIES

MAPS = Path("/proc/self/maps")
EVERY_KIND = [
    *QUERIES.values(),
    *(query | {"explain": True, "limit": 150} for query in QUERIES.values()),
    {"strategy": "topic-mfi", "file": DRAFT, "explain": True},
    {"strategy": "topic-mfi", "ids": ["item0200"]},
    {"strategy": "damask", "profile": PROFILE, "explain": True},
    {"strategy": "together", "ids": ["item0100"], "explain": True},
]


def test_threads_get_the_answers_that_one_thread_gets(large, large_index):
    expected = [ask(large, **query) for query in EVERY_KIND]
    cold, interval = Engine.open(large_index), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as threads:
            answers = list(threads.map(lambda query: ask(cold, **query), EVERY_KIND * 3))
    finally:
        sys.setswitchinterval(interval)
    assert answers == expected * 3


def use_in_every_way(engine):
    for query in EVERY_KIND:
        ask(engine, **query)
        next(engine.stream(Query(**query)))  # and abandoned
    for wrong in ({"ids": ["absent"]}, {"profile": {"zone": ["nort"]}}, {"text": " "}):
        with suppress(QueryError, UnknownItemError):
            ask(engine, **wrong)
    return engine.get("item0001"), engine.list(None, size=5), engine.info(5)


@pytest.mark.skipif(not MAPS.exists(), reason="needs Linux's list of mapped files")
def test_dropping_an_engine_unmaps_its_file_without_the_collector(large_index, tmp_path):
    path = shutil.copy(large_index, tmp_path / "copy.lmdb")
    gc.disable()
    try:
        engine = Engine.open(path)
        kept = use_in_every_way(engine), [ask(engine, **query) for query in EVERY_KIND]
        assert str(path) in MAPS.read_text()
        del engine
        assert str(path) not in MAPS.read_text()
    finally:
        gc.enable()
    assert all(answer.ids for answer in kept[1])
