"""Replacing the index under load, with good files and with bad ones."""

import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import apikin
from apikin_core.engine import Engine
from benchmarks.soak.processes import footprint, memory_is_flat, no_worker_died, workers_of
from benchmarks.soak.rig import (
    CONNECTIONS,
    Finding,
    Rig,
    no_call_lost,
    seconds_until,
    steady_load,
)

_SWAPS = 100
_SWAP_SECONDS = 2
_DAMAGE_ROUNDS = 5


def swaps(rig: Rig) -> Iterator[Finding]:
    def swap_twice() -> Iterator[float]:
        for index in rig.other_index, rig.index:
            rig.publish(index)
            yield _seconds_until_served(client, index)

    with rig.daemon(workers=2) as daemon:
        workers = workers_of(daemon)
        client = apikin.Client(daemon.address, connections=CONNECTIONS)
        with client, steady_load(daemon.address) as statuses:
            list(swap_twice())  # the first swaps load code
            time.sleep(1)
            before = footprint(daemon)
            times = [seconds for _ in range(rig.scaled(_SWAPS // 2)) for seconds in swap_twice()]
            time.sleep(1)
            after = footprint(daemon)
        yield no_worker_died(daemon, workers)
    yield no_call_lost(statuses)
    figures = f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s"
    yield max(times) <= _SWAP_SECONDS, f"{len(times)} swaps: {figures}"
    yield memory_is_flat(before, after)
    for name, first, last in (
        ("file maps", before.file_maps, after.file_maps),
        ("descriptors", before.descriptors, after.descriptors),
    ):
        yield last <= first, f"{name}: {first}, then {last}"


def damage(rig: Rig) -> Iterator[Finding]:
    def refuse(content: bytes, in_place: bool) -> None:
        refusals = rig.logged("index refused")
        path = rig.served if in_place else rig.folder / "bad.lmdb"
        path.write_bytes(content)
        path.replace(rig.served)
        seconds_until(lambda: rig.logged("index refused") > refusals, "a bad file's refusal")

    rounds, kept = rig.scaled(_DAMAGE_ROUNDS), []
    with rig.daemon(workers=2) as daemon:
        workers = workers_of(daemon)
        client = apikin.Client(daemon.address, connections=CONNECTIONS)
        with client, steady_load(daemon.address) as statuses:
            for number in range(rounds):
                generation = client.info().generation
                for content in _damaged(rig.index.read_bytes(), (number + 1) / (rounds + 1)):
                    for in_place in True, False:
                        refuse(content, in_place)
                        kept.append(_all_serve(client, generation))
                good = rig.index if number % 2 else rig.other_index
                shutil.copyfile(good, rig.served)  # in place, as `cp` does
                _seconds_until_served(client, good)
        yield no_worker_died(daemon, workers)
    yield no_call_lost(statuses)
    yield all(kept), f"bad files refused with the old index serving: {sum(kept)} of {len(kept)}"


def _damaged(good: bytes, fraction: float) -> Iterator[bytes]:
    """Cut short, with one bit flipped, empty, and foreign."""
    place = int(len(good) * fraction)
    yield good[:place]
    yield good[:place] + bytes([good[place] ^ 1]) + good[place + 1 :]
    yield b""
    yield b"not an index\n" * 1000


def _seconds_until_served(client: apikin.Client, index: Path) -> float:
    started = time.monotonic()
    generation = Engine.open(index).index.generation
    seconds_until(lambda: _all_serve(client, generation), "the new index")
    return time.monotonic() - started


def _all_serve(client: apikin.Client, generation: str) -> bool:
    return all(client.info().generation == generation for _ in range(client.connections))
