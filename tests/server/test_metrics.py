"""Histograms, through the metrics call and Prometheus."""

from contextlib import closing, suppress
from http.client import HTTPConnection

import grpc
import pytest
from prometheus_client.parser import text_string_to_metric_families

from apikin.v1 import recommender_pb2 as pb
from apikin_server.metrics.counters import Metrics
from apikin_server.service.replies import metrics_message

GOOD = pb.RecommendRequest(ids=["geocoder"], strategy="topic-mfi")


def test_percentiles_interpolate_within_buckets():
    metrics = Metrics()
    for microseconds in [50] * 40 + [90] * 50 + [60_000_000] * 10:
        metrics.observe("GetItem", "", microseconds * 1_000)
    (latency,) = metrics_message(metrics, "g").latencies
    assert latency.count == 100
    assert latency.mean.ToMicroseconds() == 6_000_065
    percentiles = [p.ToMicroseconds() for p in (latency.p50, latency.p90, latency.p99)]
    assert percentiles == [80, 100, 10_000_000]
    first, *_, last = latency.buckets
    assert (first.upper_bound.ToMicroseconds(), first.count) == (50, 40)
    assert (last.HasField("upper_bound"), last.count) == (False, 10)


def counts(stub):
    metrics = stub.GetMetrics(pb.GetMetricsRequest())
    return {(s.method, s.strategy): s.count for s in metrics.latencies} | dict(metrics.errors)


def test_calls_queries_and_errors_are_counted(stub):
    before = counts(stub)
    stub.Recommend(GOOD)
    stub.BatchRecommend(pb.BatchRecommendRequest(requests=[GOOD, GOOD, GOOD, {"ids": ["x"]}]))
    list(stub.RecommendMany(iter([GOOD, GOOD])))
    list(stub.StreamRanking(GOOD))
    added = {key: n - before.get(key, 0) for key, n in counts(stub).items()}
    assert {key: n for key, n in added.items() if n} == {
        ("Recommend", "topic-mfi"): 1,
        ("BatchRecommend", "topic-mfi"): 3,
        ("RecommendMany", "topic-mfi"): 2,
        ("StreamRanking", "topic-mfi"): 1,
        ("GetMetrics", ""): 1,
        "NOT_FOUND": 1,
    }


def test_prometheus_agrees_and_holds_no_clients_text(daemon, stub):
    stub.Recommend(GOOD)
    with suppress(grpc.RpcError):
        stub.Recommend(pb.RecommendRequest(text="map", strategy="made-up"))
    with closing(HTTPConnection(daemon.http, timeout=10)) as connection:
        connection.request("GET", "/metrics")
        page = connection.getresponse().read().decode()
    assert "made-up" not in page
    samples = [s for family in text_string_to_metric_families(page) for s in family.samples]
    buckets = {
        float(s.labels["le"]): s.value
        for s in samples
        if "le" in s.labels
        and (s.labels["method"], s.labels["strategy"]) == ("Recommend", "topic-mfi")
    }
    expected = counts(stub)
    assert min(buckets) == pytest.approx(50e-6)
    assert buckets[float("inf")] == expected["Recommend", "topic-mfi"]
    errors = {s.labels["code"]: s.value for s in samples if s.name == "apikin_errors_total"}
    assert errors["INVALID_ARGUMENT"] == expected["INVALID_ARGUMENT"]
    assert errors["INTERNAL"] == 0  # an alert needs the series before the first error
