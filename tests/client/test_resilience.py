"""Retries, connections and replicas."""

import os
import signal
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event

import grpc
import pytest
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

import apikin
from apikin import retries
from apikin.target import Target
from apikin.v1 import recommender_pb2 as pb
from apikin.v1 import recommender_pb2_grpc as rpc
from tests.client.resolver import resolving
from tests.daemons import running_daemon


class Flaky(rpc.RecommenderServicer):
    """Fails its next `failures` calls with `code`, and notes who called."""

    def __init__(self):
        self.failures, self.code, self.reply_first = 0, grpc.StatusCode.UNAVAILABLE, False
        self.peers = []
        self.health = health.HealthServicer()

    def Recommend(self, request, context):
        self.peers.append(context.peer())
        if self.failures:
            self.failures -= 1
            if self.reply_first:
                context.send_initial_metadata([("begun", "yes")])
            context.abort(self.code, "not now")
        return pb.RecommendResponse(generation=self.address, results=[{"id": "a"}])

    def StreamRanking(self, request, context):
        yield self.Recommend(request, context)


@contextmanager
def serving(host="127.0.0.1", port=0):
    servicer, server = Flaky(), grpc.server(ThreadPoolExecutor(4))
    rpc.add_RecommenderServicer_to_server(servicer, server)
    health_pb2_grpc.add_HealthServicer_to_server(servicer.health, server)
    servicer.address = f"{host}:{server.add_insecure_port(f'{host}:{port}')}"
    server.start()
    try:
        yield servicer
    finally:
        server.stop(None).wait()


@pytest.fixture
def flaky():
    with serving() as servicer:
        yield servicer


def answerers(client, calls=60):
    return Counter(client.recommend("a").generation for _ in range(calls))


@pytest.mark.parametrize("code", [grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED])
def test_a_dropped_call_is_retried(connect, flaky, code):
    flaky.code = code
    client = connect(flaky.address)
    flaky.failures = 2
    assert list(client.stream("a"))
    flaky.failures = 2
    assert client.recommend("a").results
    assert len(flaky.peers) == 6


def test_a_call_that_stays_cancelled_is_unavailable(connect, flaky):
    flaky.failures, flaky.code = 100, grpc.StatusCode.CANCELLED
    with pytest.raises(apikin.Unavailable):
        connect(flaky.address).recommend("a")


def test_other_statuses_are_not(connect, flaky):
    client = connect(flaky.address)
    client.recommend("a")
    flaky.failures, flaky.code = 1, grpc.StatusCode.RESOURCE_EXHAUSTED
    with pytest.raises(apikin.ResourceExhausted):
        client.recommend("a")


def test_a_daemon_that_never_answered_gets_few_attempts(connect, flaky):
    flaky.failures = 100
    with pytest.raises(apikin.Unavailable):
        connect(flaky.address).recommend("a")
    assert len(flaky.peers) == 5


@pytest.mark.parametrize(("failures", "reply_first"), [(6, False), (1, True)])
def test_one_that_has_answered_is_waited_for(connect, flaky, failures, reply_first):
    client = connect(flaky.address)
    client.recommend("a")
    flaky.failures, flaky.reply_first = failures, reply_first
    assert client.recommend("a").results


def test_but_only_once_in_an_outage(connect, flaky, monkeypatch):
    monkeypatch.setattr(retries, "OUTAGE_SECONDS", 0.2)
    client = connect(flaky.address)
    client.recommend("a")
    flaky.failures, flaky.reply_first = 1000, True
    for _ in range(2):
        flaky.peers.clear()
        with pytest.raises(apikin.Unavailable):
            client.recommend("a")
    assert len(flaky.peers) == 1


def test_calls_take_turns_among_connections(connect, flaky):
    answerers(connect(flaky.address, connections=3), calls=12)
    assert list(Counter(flaky.peers).values()) == [4, 4, 4]


def test_calls_go_to_every_healthy_replica_and_no_other(connect, absent):
    with serving() as first, serving() as named, serving() as draining:
        draining.health.set("", health_pb2.HealthCheckResponse.NOT_SERVING)
        by_name = named.address.replace("127.0.0.1", "localhost")
        client = connect(f"{absent},{first.address}, {by_name},{draining.address}")
        assert set(answerers(client, calls=200)) == {first.address, named.address}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_replacing_the_replica_behind_a_name_loses_no_call(monkeypatch):
    with resolving("127.0.0.1") as resolver, serving("127.0.0.2") as new, ExitStack() as running:
        port = new.address.rpartition(":")[2]
        old = running.enter_context(serving(port=port))
        authority = "{}:{}".format(*resolver.server_address)
        monkeypatch.setattr(Target, "uri", lambda target: f"dns://{authority}/{target}")
        with apikin.Client(f"apikin.test:{port}") as client:
            assert set(answerers(client)) == {old.address}
            resolver.host = "127.0.0.2"
            running.close()
            assert set(answerers(client)) == {new.address}


def test_killing_one_of_three_replicas_loses_no_call(sample_index):
    def call_until_stopped():
        while not stopped.is_set():
            assert client.recommend("geocoder").results

    stopped = Event()
    with ExitStack() as stack:
        replicas = [stack.enter_context(running_daemon(sample_index)) for _ in range(3)]
        client = stack.enter_context(apikin.Client([replica.address for replica in replicas]))
        pool = stack.enter_context(ThreadPoolExecutor(4))
        stack.callback(stopped.set)
        callers = [pool.submit(call_until_stopped) for _ in range(4)]
        items = [client.get("geocoder") for _ in range(100)]
        with apikin.Client(replicas[0].address) as victim:
            assert any(row.count for row in victim.metrics().latencies)
        os.kill(replicas[0].process.pid, signal.SIGKILL)
        assert [client.get("geocoder") for _ in range(100)] == items
    assert [caller.exception() for caller in callers] == [None] * 4


@pytest.mark.parametrize(
    "address", ["", "host", "a:1,", "a:0", "a:65536", "http://a:1", [], [1], 7]
)
def test_a_malformed_address_is_refused(address):
    with pytest.raises(apikin.InvalidArgument, match="HOST:PORT"):
        apikin.Client(address)


@pytest.mark.parametrize("connections", [0, 257, "2"])
def test_connections_have_a_limit(connections):
    with pytest.raises(apikin.InvalidArgument, match="1 to 256"):
        apikin.Client(connections=connections)
