"""The supervisor and its workers: deaths, ports, stopping and logs."""

import json
import os
import queue
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from apikin.address import LOOPBACK, Address
from apikin.v1.recommender_pb2_grpc import RecommenderStub
from apikin_server.child import APIKIN, launched
from apikin_server.ports import ListenError, listen, reserved
from tests.daemons import child_pids, eventually, running_daemon
from tests.server.watching import (
    QUERY,
    connected,
    events,
    is_running,
    linux_only,
    metrics_of,
    new_channel,
)

pytestmark = linux_only


def scrape(daemon):
    with closing(HTTPConnection(daemon.http, timeout=30)) as connection:
        connection.request("GET", "/metrics")
        families = text_string_to_metric_families(connection.getresponse().read().decode())
    return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}


def test_dead_workers_are_replaced_and_their_calls_still_count(sample_index, tmp_path):
    log = tmp_path / "log"
    options = ("--workers", "2", "--http", "127.0.0.1:0")
    with log.open("w") as stderr, running_daemon(sample_index, *options, stderr=stderr) as daemon:
        for _ in range(20):
            with connected(daemon) as stub:
                stub.Recommend(QUERY)
        for pid in child_pids(daemon):
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: len(events(log, "worker died")) == 2)
        eventually(lambda: metrics_of(daemon).workers == 2)
        metrics, samples = metrics_of(daemon), scrape(daemon)
    assert metrics.worker_restarts == samples["apikin_worker_restarts_total",] == 2
    assert [s.count for s in metrics.latencies if s.method == "Recommend"] == [20]
    assert samples["apikin_index_info", metrics.generation] == 1
    assert 0 < metrics.index_age.ToSeconds() + 1 < samples["apikin_index_age_seconds",] + 2 < 86_400
    assert samples["apikin_reloads_total", "ok"] == samples["apikin_reloads_total", "refused"] == 0
    for process in ("supervisor", "worker-0", "worker-1"):
        assert samples["process_resident_memory_bytes", process] > 0


def test_a_worker_that_keeps_dying_is_restarted_more_slowly(sample_index, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as stderr, running_daemon(sample_index, stderr=stderr) as daemon:
        for deaths in (1, 2, 3):
            os.kill(*eventually(lambda: child_pids(daemon)), signal.SIGKILL)
            eventually(lambda n=deaths: len(events(log, "worker died")) == n)
    first, second, third = (event["restart_seconds"] for event in events(log, "worker died"))
    assert 0 == first < second < third


def test_workers_die_with_their_supervisor_and_free_the_port(sample_index):
    with running_daemon(sample_index, "--workers", "2") as daemon:
        workers = child_pids(daemon)
        assert len(workers) == 2
        os.kill(workers[0], signal.SIGSTOP)  # so that it cannot notice by itself
        daemon.process.kill()
        eventually(lambda: not any(map(is_running, workers)))
    with reserved(Address.parse(daemon.address), "--listen") as address:
        assert str(address) == daemon.address


def test_a_port_is_refused_to_others_even_while_no_worker_listens():
    with reserved(Address(LOOPBACK, 0), "--listen") as address:
        with pytest.raises(ListenError, match="in use"), reserved(address, "--listen"):
            pass
        with listen(address, "--listen"), listen(address, "--listen") as second_worker:
            assert second_worker.getsockname() == address


def test_sigterm_fails_health_then_drains_despite_an_idle_stream(sample_index):
    requests = queue.SimpleQueue()
    with running_daemon(sample_index) as daemon, new_channel(daemon) as channel:
        health = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
        assert next(health).status == health_pb2.HealthCheckResponse.SERVING
        stream = RecommenderStub(channel).RecommendMany(iter(requests.get, None))
        requests.put(QUERY)
        assert next(stream).response.results
        daemon.process.terminate()
        assert next(health).status == health_pb2.HealthCheckResponse.NOT_SERVING
        requests.put(QUERY)
        assert next(stream).response.results
        assert daemon.process.wait(30) == 0
        with pytest.raises(grpc.RpcError):
            next(stream)
        requests.put(None)


def test_options_come_from_the_environment(sample_index, tmp_path, monkeypatch):
    settings = {"INDEX": sample_index, "LISTEN": 0, "WORKERS": 2, "STOP_DELAY": 0}
    for name, value in {**settings, "LOG_LEVEL": "DEBUG"}.items():
        monkeypatch.setenv(f"APIKIN_{name}", str(value))
    log = tmp_path / "log"
    with (
        log.open("w") as stderr,
        launched(*APIKIN, "serve", stderr=stderr) as daemon,
        connected(daemon) as stub,
    ):
        stub.Recommend(QUERY)
    assert len(events(log, "worker took the index")) == 2
    assert events(log, "ready")[0]["grpc"] == daemon.address
    assert "geocoder" not in log.read_text()


def test_a_logged_exception_keeps_its_place_but_not_its_text():
    program = "from apikin_server.logs import *; log_as_json('info'); {}['a private query']"
    logged = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    entry = json.loads(logged)
    assert (entry["exception"], entry["stack"]) == ("KeyError", ["<string>:1 <module>"])
    assert "private" not in logged
