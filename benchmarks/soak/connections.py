"""One HTTP caller stalls or sends the largest bodies, while others must still be served."""

import base64
import gzip
import resource
import socket
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, cast

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

import apikin
from apikin_server.child import Daemon, launched, serve_command
from apikin_server.http.connections import SEND_SECONDS
from apikin_server.service.limits import MAX_BODY_BYTES, MAX_HELD_BYTES
from benchmarks.soak.processes import no_worker_died, workers_of
from benchmarks.soak.rig import TEXT, Finding, Rig, listed, seconds_until

_DESCRIPTORS = 1_024
_STALLED = 1_050
_UPLOADS = 10
_POST = b"POST /v1/recommend HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
_STARTS = (b"", b"GET /v1/in", b"GET /v1/index HTTP/1.1\r\nHost: loc", _POST % 100 + b"{")
_MOST_GROWTH_BYTES = 1.5 * MAX_HELD_BYTES  # the budget, and one body being decoded
_MOST_P99_SECONDS = 0.05


def stalled_connections(rig: Rig) -> Iterator[Finding]:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        with _descriptor_limit(_DESCRIPTORS):  # the daemon inherits it
            daemon = stack.enter_context(_daemon(rig))
        stack.enter_context(_descriptor_limit(min(most, 4 * _STALLED)))
        workers = workers_of(daemon)
        for pid in workers:  # in case the daemon has raised its own
            resource.prlimit(pid, resource.RLIMIT_NOFILE, (_DESCRIPTORS, _DESCRIPTORS))
        stalled = [stack.enter_context(_connect(daemon)) for _ in range(_STALLED)]
        for number, sock in enumerate(stalled):
            with suppress(ConnectionError):
                sock.sendall(_STARTS[number % len(_STARTS)])
        opened = time.monotonic()

        status = _post(daemon, b'{"text": "%b"}' % TEXT.encode())
        took = time.monotonic() - opened
        figures = f"a new HTTP client beside {_STALLED:,} stalled ones: {status} in {took:.2f} s"
        yield status == "200" and took < 1, figures
        yield _health(daemon)
        with apikin.Client(daemon.address) as client:
            old = client.recommend(text=TEXT).generation
            rig.publish(rig.other_index)
            took = seconds_until(lambda: client.recommend(text=TEXT).generation != old, "a swap")
        yield took < SEND_SECONDS / 2, f"gRPC answered from a new index after {took:.1f} s"

        for sock in stalled:
            with suppress(ConnectionError):
                sock.recv(1)
        took = time.monotonic() - opened
        yield took < SEND_SECONDS + 2, f"all were closed after {took:.1f} s"
        yield no_worker_died(daemon, workers)


def uploads(rig: Rig) -> Iterator[Finding]:
    size = MAX_BODY_BYTES - 1_024
    file = b'{"file": {"name": "a.json", "content": "%b"}, "limit": -1}'
    packed = {
        "gzip files": file % base64.b64encode(bytes(size // 4 * 3)),
        "gzip lists": b'{"ids": [%b[]]}' % (b"[]," * (size // 3)),
        "gzip queries": b'{"requests": [%b{}]}' % (b"{}," * 99_000),
    }
    packed = {name: gzip.compress(body, 1) for name, body in packed.items()}
    spaces = b" " * size

    def pause(daemon: Daemon) -> str:
        with _connect(daemon) as sock, suppress(ConnectionError, TimeoutError):
            sock.sendall(_POST % MAX_BODY_BYTES)
            sock.sendall(spaces)
            sock.settimeout(3)
            return sock.recv(12)[-3:].decode()
        return "paused"

    for name in ("paused uploads", *packed):
        path = "/v1/recommend:batch" if name == "gzip queries" else "/v1/recommend"
        with (
            _daemon(rig) as daemon,
            apikin.Client(daemon.address) as client,
            ThreadPoolExecutor(_UPLOADS) as pool,
        ):
            client.recommend(text=TEXT)
            (worker,) = workers_of(daemon)
            before = _peak_bytes(worker)
            sent = [
                pool.submit(_post, daemon, packed[name], path, "gzip")
                if name in packed
                else pool.submit(pause, daemon)
                for _ in range(_UPLOADS)
            ]
            yield _health(daemon)
            waits: list[float] = []
            while not waits or not all(each.done() for each in sent):
                began = time.monotonic()
                client.recommend(text=TEXT)
                waits.append(time.monotonic() - began)
                time.sleep(0.002)
            statuses = Counter(each.result() for each in sent)
            growth = _peak_bytes(worker) - before
        yield set(statuses) <= {"paused", "400", "429"}, f"{name}: {listed(statuses)}"
        yield growth < _MOST_GROWTH_BYTES, f"{name}: peak memory rose by {growth / 1e6:.0f} MB"
        p99 = sorted(waits)[int(0.99 * len(waits))]
        figures = f"p99 {p99 * 1e3:.1f} ms, worst {max(waits) * 1e3:.0f} ms, {len(waits):,} calls"
        yield p99 < _MOST_P99_SECONDS, f"{name}: a second client has {figures}"


@contextmanager
def _daemon(rig: Rig) -> Iterator[Daemon]:
    rig.publish(rig.index)
    command = serve_command(rig.served, "--http", "127.0.0.1:0")
    with (rig.folder / "log").open("w") as log, launched(*command, stderr=log) as daemon:
        yield daemon


@contextmanager
def _descriptor_limit(count: int) -> Iterator[None]:
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (count, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


def _connect(daemon: Daemon) -> socket.socket:
    host, _, port = str(daemon.http).rpartition(":")
    return socket.create_connection((host, int(port)), timeout=3 * SEND_SECONDS)


def _post(
    daemon: Daemon, body: bytes, path: str = "/v1/recommend", encoding: str = "identity"
) -> str:
    with closing(HTTPConnection(str(daemon.http), timeout=60)) as connection:
        try:
            connection.request("POST", path, body, {"Content-Encoding": encoding})
            return str(connection.getresponse().status)
        except OSError as error:
            return type(error).__name__


def _health(daemon: Daemon) -> Finding:
    with grpc.insecure_channel(daemon.address) as channel:
        try:
            check = cast(Any, health_pb2_grpc.HealthStub(channel)).Check
            status = check(health_pb2.HealthCheckRequest(), timeout=1).status
        except grpc.RpcError:
            return False, "health: no answer in 1 s"
    name = health_pb2.HealthCheckResponse.ServingStatus.Name(status)
    return name == "SERVING", f"health: {name}"


def _peak_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) << 10
