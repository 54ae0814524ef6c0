"""A client in another language, made from protos/ alone, gets the Python client's answers."""

import shutil
import subprocess
from pathlib import Path

import pytest

import apikin
from apikin.v1 import recommender_pb2 as pb

EXAMPLE = Path(__file__).parents[2] / "examples/node"


def ids(results):
    return ", ".join(result.id for result in results)


@pytest.mark.skipif(
    not (shutil.which("node") and (EXAMPLE / "node_modules").is_dir()),
    reason="needs node, and `npm install` in examples/node",
)
def test_node_calls_unary_and_streaming_methods(daemon):
    command = ["node", EXAMPLE / "client.js", daemon.address]
    printed = subprocess.check_output(command, text=True, timeout=60).splitlines()
    with apikin.Client(daemon.address) as client:
        ranking = list(client.stream(text="refund a card payment"))
        weather = client.recommend(text="weather forecast", limit=2).results
        groups = list(client.overlaps(limit=1))
    assert groups
    assert printed == [
        f"Recommend: {ids(ranking[:3])}",
        f"StreamRanking: {len(ranking)} results",
        "RecommendMany: NOT_FOUND",
        f"RecommendMany: {ids(weather)}",
        *(
            f"FindOverlaps: {pb.Overlap.Kind.Name(g.kind)} {ids([g.operation, *g.matches])}"
            for g in groups
        ),
    ]
