"""Requests in JSON are read as protobuf's own parser reads them, but within limits."""

import base64
import json
import random
import tracemalloc

import pytest
from google.protobuf import json_format

from apikin.v1 import recommender_pb2 as pb
from apikin_core.errors import QueryError
from apikin_server.http import json_requests
from apikin_server.http.json_requests import from_json

SPELLINGS = {
    "plain": lambda text: text,
    "url-safe": lambda text: text.replace("+", "-").replace("/", "_").rstrip("="),
    "escaped": lambda text: (
        text.replace("/", r"\/").replace("+", r"\u002B").replace("=", r"\u003d")
    ),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize(
    ("kind", "template"),
    [
        (pb.RecommendRequest, '{"file": %s}'),
        (pb.BatchRecommendRequest, '{"requests": [{"text": "\\"content\\":\\""}, {"file": %s}]}'),
        (pb.FindOverlapsRequest, '{"files": [%s, {"name": "b"}, %s], "file": %s}'),
    ],
)
def test_files_are_read_as_protobuf_reads_them(kind, template, spell, monkeypatch):
    monkeypatch.setattr(json_requests, "_STEP_BYTES", 101)
    rng = random.Random(1)
    for size in (0, 5, 767, 768, 769, 9_000):
        contents = [rng.randbytes(size) for _ in range(template.count("%s"))]
        texts = [spell(base64.b64encode(content).decode()) for content in contents]
        body = template % tuple(f'{{"content": "{text}", "name": "é"}}' for text in texts)
        assert from_json(kind, bytearray(body.encode())) == json_format.Parse(body, kind())


@pytest.mark.parametrize("end", ['!!!!"}}', 'A"}}', "\\", '\\""}}', 'é"}}', ""])
def test_a_broken_file_is_refused(end):
    body = bytearray(('{"file": {"content": "' + "A" * 2_000 + end).encode())
    with pytest.raises(QueryError, match="not valid"):
        from_json(pb.RecommendRequest, body)


@pytest.mark.parametrize(
    ("part", "count", "limit"),
    [(b"[],", 2_000_000, "values"), (b"{},", 150_000, "objects"), (b" " * 1_024, 25_000, "MiB")],
    ids=["lists", "objects", "bytes"],
)
def test_json_that_would_take_much_memory_is_refused(part, count, limit):
    with pytest.raises(QueryError, match=f"limit of .* {limit}"):
        from_json(pb.BatchRecommendRequest, bytearray(b'{"requests": [%b{}]}' % (part * count)))


def test_a_file_is_not_copied_again_and_again():
    size = 8 << 20
    fields = {"file": {"content": base64.b64encode(bytes(size)).decode()}}
    body = bytearray(json.dumps(fields).encode())
    tracemalloc.start()
    try:
        request = from_json(pb.RecommendRequest, body)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert request.file.content == bytes(size)
    assert peak < 1.5 * size
