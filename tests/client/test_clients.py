"""Both clients, against a real daemon."""

import asyncio
import math
import subprocess
import sys
from importlib.resources import files

import grpc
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


def ids(results):
    return [result.id for result in results]


def test_recommends_by_id(client):
    reply = client.recommend(ids=[SEED], limit=3)
    assert len(reply.results) == 3
    assert SEED not in ids(reply.results)
    assert reply.generation == client.info().generation


def test_recommends_by_file(client):
    path = files("apikin_builder") / "sample/catalog/quillshelf-bookshop.wsdl"
    assert path.name in ids(client.recommend(file=path).results)


def test_a_stream_is_the_whole_ranking(client):
    assert ids(client.stream(SEED)) == ids(client.recommend(SEED, limit=1000).results)
    assert len(list(client.stream(SEED, limit=2))) == 2


def test_overlaps_follow_a_drafts_operations(client):
    draft = files("apikin_server") / "draft.yaml"
    first, _, new = client.overlaps(draft)
    assert (first.operation.name, first.kind) == ("locateAddress", pb.Overlap.KIND_DUPLICATE)
    assert (ids(new.matches), new.kind) == ([], pb.Overlap.KIND_UNSPECIFIED)
    service = first.matches[0].service
    without, *_ = client.overlaps(draft, exclude=service, min_score=0)
    assert service not in {match.service for match in without.matches}


def test_values_and_lattice(client):
    found = client.values("inputs", search="PERSON", page_size=1)
    assert [(value.label, value.parent) for value in found.values] == [("Person", "Party")]
    deepest = client.lattice(SEED).concepts[-1]
    assert {topic.id for topic in deepest.topics} <= set(client.get(SEED).topics)


def test_list_walks_every_page(client):
    listed = ids(client.list(page_size=7))
    assert listed == sorted(set(listed))
    assert len(listed) == client.info().collections[0].item_count


def test_lists_the_operations_of_a_service(client):
    service = client.get("quillshelf-bookshop.wsdl")
    owners = [item.service for item in client.list(service=service.id)]
    assert owners == [service.id] * service.operation_count != []


def test_metrics_count_calls(client):
    def calls():
        return sum(row.count for row in client.metrics().latencies if row.method == "GetItem")

    before = calls()
    client.get(SEED)
    assert calls() == before + 1


@pytest.mark.parametrize("method", ["recommend_batch", "recommend_many"])
def test_each_query_gets_its_own_outcome_in_order(client, method):
    queries = [
        {"ids": SEED},
        {"ids": SEED, "limit": "many"},
        {"ids": "no-such-id"},
        "not a query",
        pb.RecommendRequest(ids=[SEED], limit=1),
    ]
    good, mistyped, unknown, stray, message = getattr(client, method)(iter(queries))
    assert good.results == client.recommend(SEED).results
    assert isinstance(mistyped, apikin.InvalidArgument) and "limit" in str(mistyped)
    assert isinstance(unknown, apikin.NotFound) and "no-such-id" in str(unknown)
    assert isinstance(stray, apikin.InvalidArgument)
    assert ids(message.results) == ids(good.results)[:1]


@pytest.mark.parametrize("method", ["recommend_batch", "recommend_many"])
@pytest.mark.parametrize("queries", [None, "text", {"ids": SEED}])
def test_queries_must_be_several(client, method, queries):
    with pytest.raises(apikin.InvalidArgument, match="list of dicts"):
        list(getattr(client, method)(queries))


def test_a_failure_of_the_callers_iterator_reaches_the_caller(client):
    def queries():
        yield {"ids": SEED}
        raise KeyError("mine")

    outcomes = client.recommend_many(queries())
    assert next(outcomes).results
    with pytest.raises(KeyError, match="mine"):
        next(outcomes)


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


@pytest.mark.parametrize(
    ("query", "kind", "code"),
    [
        ({"ids": "no-such-id"}, apikin.NotFound, grpc.StatusCode.NOT_FOUND),
        ({}, apikin.InvalidArgument, grpc.StatusCode.INVALID_ARGUMENT),
        ({"ids": SEED, "limit": 0}, apikin.InvalidArgument, grpc.StatusCode.INVALID_ARGUMENT),
    ],
)
def test_a_bad_query_raises_its_status(client, query, kind, code):
    for call in client.recommend, lambda **query: list(client.stream(**query)):
        with pytest.raises(kind) as raised:
            call(**query)
        assert raised.value.code == code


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
