"""The event loop and gRPC server settings, apart from what is served on them."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any

import grpc
import uvloop

from apikin.address import Address
from apikin_server.grpc import rpc
from apikin_server.ports import ListenError
from apikin_server.security import OPEN, Security

# How long the loop waits for the lock while a thread holds it. A call takes the lock several
# times, so Python's 5 ms would add tens of milliseconds to it.
_SWITCH_SECONDS = 0.0002


def run(main: Coroutine[Any, Any, None]) -> None:
    """Run a server's main coroutine to its end."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        runner.run(main)


def bound_server(address: Address, security: Security = OPEN) -> tuple[grpc.aio.Server, Address]:
    """Return a server that has not started yet, and the address that it got.

    The port is shared with other workers: `ports.reserved` is what keeps other daemons off it.
    """
    server = grpc.aio.server(options=[("grpc.so_reuseport", 1), *rpc.SERVER_OPTIONS])
    try:
        return server, address._replace(port=rpc.add_port(server, address, security))
    except RuntimeError:
        raise ListenError(f"cannot listen on {address}: choose another with --listen") from None
