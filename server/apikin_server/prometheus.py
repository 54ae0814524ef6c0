"""The daemon's metrics as Prometheus families. No label holds a client's text."""

from collections.abc import Iterator
from itertools import accumulate

from prometheus_client import CollectorRegistry, ProcessCollector
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from apikin_server.metrics import BOUNDS_NS, Metrics

_BOUNDS = (*(str(bound / 1e9) for bound in BOUNDS_NS), "+Inf")


def registry_of(metrics: Metrics) -> CollectorRegistry:
    """The daemon's own metrics, and the standard ones of its process."""
    registry = CollectorRegistry()
    registry.register(_MetricsCollector(metrics))
    ProcessCollector(registry=registry)
    return registry


class _MetricsCollector(Collector):
    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics

    def collect(self) -> Iterator[Metric]:
        latency = HistogramMetricFamily(
            "apikin_request_duration_seconds",
            "The daemon's own time for an answered call, or for one query among many.",
            labels=("method", "strategy"),
        )
        for method, strategy, buckets, total_ns in self._metrics.histograms():
            cumulative = list(zip(_BOUNDS, accumulate(buckets), strict=True))
            latency.add_metric((method, strategy), cumulative, total_ns / 1e9)
        yield latency

        errors = CounterMetricFamily(
            "apikin_errors", "Failed calls and queries, by status code.", labels=("code",)
        )
        for code, count in self._metrics.errors().items():
            errors.add_metric((code,), count)
        yield errors

        yield GaugeMetricFamily(
            "apikin_uptime_seconds", "How long the daemon has run.", self._metrics.uptime_ns() / 1e9
        )
