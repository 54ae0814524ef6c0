"""What a daemon is measured against: a gRPC server that does nothing, and memory from /proc."""

import sys
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import NamedTuple

import grpc

from apikin.address import LOOPBACK, Address
from apikin_server.child import Daemon, announce, launched
from apikin_server.grpc import runtime


class Resident(NamedTuple):
    """A process's memory, in megabytes."""

    private: float
    mapped: float  # backed by files, and so shared with other processes


def empty_server() -> AbstractContextManager[Daemon]:
    """Run a server with the daemon's event loop and options that decodes and returns nothing."""
    program = f"import runpy; runpy.run_path({__file__!r})['serve_empty']()"
    return launched(sys.executable, "-c", program)


def serve_empty() -> None:
    async def answer(_request: bytes, _context: object) -> bytes:
        return b""

    async def answer_each(requests: AsyncIterator[bytes], _context: object) -> AsyncIterator[bytes]:
        async for _ in requests:
            yield b""

    async def serve() -> None:
        server, address = runtime.bound_server(Address(LOOPBACK, 0))
        methods: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
            "Recommend": grpc.unary_unary_rpc_method_handler(answer),
            "RecommendMany": grpc.stream_stream_rpc_method_handler(answer_each),
        }
        handler = grpc.method_handlers_generic_handler("apikin.v1.Recommender", methods)
        server.add_generic_rpc_handlers([handler])
        await server.start()
        announce(address)
        await server.wait_for_termination()

    runtime.run(serve())


def process_tree_memory(pid: int) -> list[Resident]:
    """The memory of a process and of each of its descendants."""
    found = []
    with suppress(OSError, KeyError):  # it has ended
        lines = Path(f"/proc/{pid}/status").read_text().splitlines()
        sizes = {w[0]: int(w[1]) * 1024 / 1e6 for w in map(str.split, lines) if w[-1] == "kB"}
        found.append(Resident(sizes["RssAnon:"], sizes["RssFile:"] + sizes["RssShmem:"]))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                found += process_tree_memory(int(child))
    return found


def private_megabytes(pid: int) -> float:
    """Resident memory that no file backs: what one more daemon, with its workers, would cost."""
    return sum(process.private for process in process_tree_memory(pid))
