"""Looks at a running daemon from outside."""

import json
import sys
from contextlib import contextmanager
from pathlib import Path

import grpc
import pytest

from apikin.connection import CHANNEL_OPTIONS
from apikin.v1 import recommender_pb2 as pb
from apikin.v1.recommender_pb2_grpc import RecommenderStub

QUERY = pb.RecommendRequest(ids=["geocoder"])

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


def new_channel(daemon):
    """A connection of its own with no retries, so that every lost call shows."""
    return grpc.insecure_channel(daemon.address, [("grpc.enable_retries", 0), *CHANNEL_OPTIONS])


@contextmanager
def connected(daemon):
    with new_channel(daemon) as channel:
        yield RecommenderStub(channel)


def metrics_of(daemon):
    with connected(daemon) as stub:
        return stub.GetMetrics(pb.GetMetricsRequest(), timeout=30, wait_for_ready=True)


def is_running(pid):
    """A dead process keeps its files until its last thread has gone too."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False
    return "State:\tZ" not in status or "Threads:\t1\n" not in status


def events(log, message):
    """The log's entries with this message. Every line must be JSON."""
    entries = map(json.loads, log.read_text().splitlines())
    return [entry for entry in entries if entry["message"] == message]
