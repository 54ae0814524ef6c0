"""More calls than a worker can answer, and many streams that ask nothing."""

import asyncio
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
import uvloop
from grpc_health.v1 import health_pb2, health_pb2_grpc

import apikin
from apikin.connection import CHANNEL_OPTIONS
from apikin.v1 import recommender_pb2 as pb
from apikin.v1.recommender_pb2_grpc import RecommenderStub
from benchmarks.soak.rig import TEXT, Finding, Rig, listed

_FACTOR = 5
_FLOOD_SECONDS = 20
_RECOVERY_SECONDS = 2
_NORMAL = 1.5  # times the median before the flood
_HEALTH_SECONDS = 1  # Kubernetes' default for a probe
_BURST_CALLS = 8_000
_IDLE_STREAMS = 1_000
_IDLE_ROUNDS = 30
# One process can offer five times a worker's capacity only if each call is expensive.
_EXPENSIVE = pb.RecommendRequest(text=TEXT, limit=100, explain=True)
_FLOODS = {
    "Recommend": _EXPENSIVE,
    "BatchRecommend": pb.BatchRecommendRequest(requests=[pb.RecommendRequest(text=TEXT)] * 50),
}


def overload(rig: Rig) -> Iterator[Finding]:
    seconds = max(3, rig.scaled(_FLOOD_SECONDS))
    for method, request in _FLOODS.items():
        with rig.daemon(workers=1) as daemon, apikin.Client(daemon.address) as client:
            flood = _Flood(daemon.address, method, request.SerializeToString())
            capacity = uvloop.run(flood.capacity())
            before = _p50(client)
            with ThreadPoolExecutor(1) as pool:
                ends = time.monotonic() + seconds
                flooding = pool.submit(uvloop.run, flood.offer(_FACTOR * capacity, ends))
                probes = list(_probe_health(daemon.address, ends))
                time.sleep(max(0, ends + _RECOVERY_SECONDS - time.monotonic()))
                is_drained = flooding.done()
                after = _p50(client)
                statuses = flooding.result()
        factor = statuses.total() / seconds / capacity
        yield factor > 0.9 * _FACTOR, f"{method}: {factor:.1f} times {capacity:,.0f} calls/s"
        yield set(statuses) == {"OK", "RESOURCE_EXHAUSTED"}, f"calls: {listed(statuses)}"
        slowest = f"slowest {max(probes) * 1e3:.0f} ms"
        yield max(probes) < _HEALTH_SECONDS, f"{len(probes)} health checks: {slowest}"
        yield is_drained, f"all had ended {_RECOVERY_SECONDS} s after the last: {is_drained}"
        figures = f"{before:.0f} µs before, {after:.0f} µs from {_RECOVERY_SECONDS} s after"
        yield after < _NORMAL * before, f"p50: {figures}"
    yield from _burst(rig)


def _burst(rig: Rig) -> Iterator[Finding]:
    """All at once through the client, whose retries would show as more calls than were made."""
    with rig.daemon(workers=1) as daemon, apikin.Client(daemon.address) as client:
        statuses = uvloop.run(_call_at_once(daemon.address))
        metrics = client.metrics()
    is_shed = set(statuses) == {"OK", "RESOURCE_EXHAUSTED"}
    yield is_shed, f"a burst of {_BURST_CALLS:,}: {listed(statuses)}"
    counted = Counter(dict(metrics.errors))
    counted["OK"] = sum(row.count for row in metrics.latencies if row.method == "Recommend")
    yield counted == statuses, f"the daemon counted {listed(counted)}"


async def _call_at_once(address: str) -> Counter[str]:
    async def status() -> str:
        try:
            await client.recommend(text=TEXT, limit=100, explain=True)
        except apikin.Error as error:
            return error.code.name
        return "OK"

    async with apikin.AsyncClient(address) as client:
        return Counter(await asyncio.gather(*(status() for _ in range(_BURST_CALLS))))


class _Flood:
    """Sends ready-made bytes and decodes nothing, to leave the processor to the daemon."""

    def __init__(self, address: str, method: str, request: bytes) -> None:
        self._address = address
        self._path = f"/apikin.v1.Recommender/{method}"
        self._request = request

    async def capacity(self) -> float:
        """Calls answered a second, with a few always in flight."""
        async with grpc.aio.insecure_channel(self._address, CHANNEL_OPTIONS) as channel:
            await self._call(channel)
            started, answered = time.monotonic(), 0
            while (seconds := time.monotonic() - started) < 2:
                statuses = await asyncio.gather(*(self._call(channel) for _ in range(16)))
                answered += statuses.count("OK")
        return answered / seconds

    async def offer(self, rate: float, ends: float) -> Counter[str]:
        """Keeps to `rate` calls a second whether or not they are answered."""
        calls: list[asyncio.Task[str]] = []
        async with grpc.aio.insecure_channel(self._address, CHANNEL_OPTIONS) as channel:
            started = time.monotonic()
            while (now := time.monotonic()) < ends:
                due = min(int((now - started) * rate) - len(calls), 100)
                calls += [asyncio.create_task(self._call(channel)) for _ in range(due)]
                await asyncio.sleep(0.002)
            return Counter(await asyncio.gather(*calls))

    async def _call(self, channel: grpc.aio.Channel) -> str:
        call: grpc.aio.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(self._path)
        try:
            await call(self._request, timeout=10)
        except grpc.RpcError as failure:
            return failure.code().name
        return "OK"


def _probe_health(address: str, ends: float) -> Iterator[float]:
    """The seconds that each check took. A failed check counts as infinity."""
    with grpc.insecure_channel(address, CHANNEL_OPTIONS) as channel:
        stub: Any = health_pb2_grpc.HealthStub(channel)
        while (started := time.monotonic()) < ends:
            try:
                reply = stub.Check(health_pb2.HealthCheckRequest(), timeout=5)
                is_serving = reply.status == reply.SERVING
            except grpc.RpcError:
                is_serving = False
            yield time.monotonic() - started if is_serving else float("inf")
            time.sleep(0.1)


def idle_streams(rig: Rig) -> Iterator[Finding]:
    """Alternates rounds with and without the streams, so that noise affects both equally."""
    with rig.daemon(workers=1) as daemon, apikin.Client(daemon.address) as client:
        _p50(client)
        rounds = [
            (_p50(client), uvloop.run(_p50_beside_streams(client)))
            for _ in range(rig.scaled(_IDLE_ROUNDS))
        ]
    alone, beside = map(statistics.median, zip(*rounds, strict=True))
    change = beside / alone - 1
    figures = f"{alone:.0f} µs alone, {beside:.0f} µs beside {_IDLE_STREAMS:,} streams"
    yield change < 0.1, f"p50: {figures} ({change:+.1%})"


async def _p50_beside_streams(client: apikin.Client) -> float:
    async with grpc.aio.insecure_channel(client.address, CHANNEL_OPTIONS) as channel:
        stub = RecommenderStub(channel)
        streams = []
        for _ in range(_IDLE_STREAMS):
            streams.append(stream := stub.RecommendMany(timeout=120))
            await stream.write(pb.RecommendRequest(text=TEXT))
            await stream.read()  # so the daemon is known to hold it
        p50 = _p50(client)
        for stream in streams:
            await stream.done_writing()
            await stream.read()
    return p50


def _p50(client: apikin.Client) -> float:
    """The median of some small calls, in µs."""
    times = []
    for _ in range(500):
        started = time.perf_counter()
        client.recommend(text=TEXT)
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1e6
