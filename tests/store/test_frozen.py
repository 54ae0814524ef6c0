"""An index of each released format still opens, whole, and answers. Never rebuild these files.

Each is the sample, with its taxonomy, three uses and the tests' tiny encoder.
"""

import lzma
from pathlib import Path

import pytest

from apikin_core.rank.engine import Engine
from apikin_core.rank.query import DescriptionFile, Filter
from apikin_core.store.layout import FORMAT_VERSION
from tests.indexes import ask


@pytest.fixture(scope="module", params=range(1, FORMAT_VERSION + 1))
def frozen(request, tmp_path_factory):
    packed = Path(__file__).parent / "frozen" / f"format-{request.param}.lmdb.xz"
    path = tmp_path_factory.mktemp("frozen") / "index"
    path.write_bytes(lzma.decompress(packed.read_bytes()))
    return Engine.open(path)


def test_every_item_is_there(frozen):
    for level, count in ("service", 87), ("operation", 26):
        items, total, _ = frozen.list(level, "", "", 1000)
        assert total == len(items) == count
        assert all(frozen.get(item["id"]) == item for item in items)
    assert frozen.get("chirpwire-messages.json#POST /sms")["summary"] == "Send a text message"
    assert len(frozen.describe(5)["collections"][0]["topics"]) == 7


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ({"text": "refund a card payment"}, "refunds"),
        ({"text": "Rain Radar"}, "rain-radar"),
        ({"text": "sendEmail", "level": "operation"}, "chirpwire-messages.json#POST /emails"),
        ({"file": DescriptionFile("a.json", b'{"name": "Snow depth report"}')}, "snow-report"),
        ({"profile": {"inputs": ["isbn"], "outputs": ["price"]}}, "book-prices"),
        ({"ids": ["geocoder"], "strategy": "together"}, "bulk-sms"),
        ({"text": "books", "filters": [Filter("format", ["wsdl"])]}, "quillshelf-bookshop.wsdl"),
    ],
)
def test_it_answers(frozen, query, first):
    answer = ask(frozen, **query, explain=True)
    assert answer.ids[0] == first and answer.explanations[0].signals


def test_every_part_is_read(frozen):
    assert "meaning" in ask(frozen, text="automobile", explain=True).explanations[0].signals
    assert "usage" in ask(frozen, text="van is near", explain=True).explanations[0].signals
    assert ask(frozen, text="Tillfold Payments").collapsed[0]
    for strategy in "hybrid", "topic-mfi", "damask":
        found = ask(frozen, ids=["daily-forecast"], strategy=strategy).ids
        assert {"hourly-forecast", "marine-forecast", "snow-report"} & set(found), strategy
