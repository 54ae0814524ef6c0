"""The event loop and gRPC server settings, apart from what is served on them."""

import asyncio
import signal
import sys
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import grpc
import uvloop

from apikin.connection import MAX_MESSAGE_BYTES
from apikin_server.address import Address, ListenError

_THREADS = 4  # for heavy queries; more would only queue for the interpreter lock
# How long the loop waits for the lock while a thread holds it. A call takes the lock several
# times, so Python's 5 ms would add tens of milliseconds to it.
_SWITCH_SECONDS = 0.0002


def run(main: Coroutine[Any, Any, None]) -> None:
    """Run a server's main coroutine to its end."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        runner.get_loop().set_default_executor(ThreadPoolExecutor(_THREADS, "apikin-query"))
        runner.run(main)


def bound_server(address: Address) -> tuple[grpc.aio.Server, Address]:
    """Return a server that has not started yet, and the address that it got."""
    # gRPC only logs why a bind failed, and is content if one of a name's addresses is free.
    address.listen("--listen").close()
    server = grpc.aio.server(
        options=[
            ("grpc.so_reuseport", 0),  # or a second daemon would silently share the port
            ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
            ("grpc.max_send_message_length", MAX_MESSAGE_BYTES),
        ]
    )
    try:
        return server, address._replace(port=server.add_insecure_port(str(address)))
    except RuntimeError:
        raise ListenError(f"cannot listen on {address}: choose another with --listen") from None


async def announce_and_wait(grpc_address: Address, http_address: Address | None = None) -> None:
    """Print the line that says the server is ready, then wait for SIGINT or SIGTERM."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    http = f", HTTP on {http_address}" if http_address else ""
    print(f"Ready: gRPC on {grpc_address}{http}", flush=True)  # noqa: T201
    await stop.wait()
