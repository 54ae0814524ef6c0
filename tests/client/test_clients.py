"""What only a daemon's clients have: deadlines, connections and concurrent streams."""

import asyncio
import math
import subprocess
import sys

import pytest

import apikin
from apikin.v1 import recommender_pb2 as pb

SEED = "geocoder"
CALLS = {
    "recommend": lambda client: client.recommend(SEED),
    "batch": lambda client: client.recommend_batch([{"ids": SEED}]),
    "many": lambda client: list(client.recommend_many([{"ids": SEED}])),
    "stream": lambda client: list(client.stream(SEED)),
    "get": lambda client: client.get(SEED),
    "list": lambda client: list(client.list()),
    "overlaps": lambda client: list(client.overlaps()),
    "values": lambda client: client.values("inputs"),
    "lattice": lambda client: client.lattice(SEED),
    "info": lambda client: client.info(),
    "metrics": lambda client: client.metrics(),
}


def test_a_query_may_wait_for_the_outcome_of_the_last(daemon):
    async def converse():
        answered = asyncio.Semaphore(0)

        async def queries():
            for query in {"limit": "many"}, {"ids": SEED}:
                yield query
                await answered.acquire()

        async with apikin.AsyncClient(daemon.address, stream_timeout=10) as client:
            kinds = []
            async for outcome in client.recommend_many(queries()):
                kinds.append(type(outcome))
                answered.release()
            return kinds

    assert asyncio.run(converse()) == [apikin.InvalidArgument, pb.RecommendResponse]


@pytest.mark.parametrize("call", CALLS)
def test_an_absent_daemon_is_explained(connect, absent, call):
    with pytest.raises(apikin.Unavailable, match=f"{absent}.*apikin serve"):
        CALLS[call](connect(absent))


@pytest.mark.parametrize("call", CALLS)
def test_every_call_has_a_deadline(connect, silent, call):
    with pytest.raises(apikin.DeadlineExceeded, match="timeout"):
        CALLS[call](connect(silent, timeout=0.02, stream_timeout=0.02))


def test_a_call_may_set_its_own_timeout(connect, daemon):
    client = connect(daemon.address, timeout=0)
    assert client.recommend(SEED, timeout=math.inf).results
    for timeout in -1, math.nan, "soon":
        with pytest.raises(apikin.InvalidArgument, match="timeout"):
            client.recommend(SEED, timeout=timeout)


def test_a_proxy_does_not_capture_the_call(daemon, absent):
    code = f"import apikin; print(apikin.Client({daemon.address!r}).get({SEED!r}).id)"
    environment = {"http_proxy": f"http://{absent}"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment).split() == [
        SEED.encode()
    ]
