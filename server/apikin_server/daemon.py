"""The daemon's life: open the index, listen, serve until told to stop, drain."""

import gc
from contextlib import AsyncExitStack
from pathlib import Path

from apikin_core.rank.engine import Engine
from apikin_server import rpc, runtime
from apikin_server.address import Address
from apikin_server.call import State

GRACE_SECONDS = 2.0  # for running calls to finish; streams still open after it are cancelled


def serve(index: Path, listen: Address, http: Address | None) -> None:
    """Serve until SIGINT or SIGTERM. Raises ApikinError if the daemon cannot start."""
    runtime.run(_serve(State(Engine.open(index)), listen, http))


async def _serve(state: State, listen: Address, http: Address | None) -> None:
    async with AsyncExitStack() as stack:
        server, listen = runtime.bound_server(listen)
        health = await rpc.add_services(server, state)
        await server.start()
        stack.push_async_callback(server.stop, GRACE_SECONDS)
        if http is not None:
            from apikin_server.web import serving_http  # aiohttp is slow to import

            http = await stack.enter_async_context(serving_http(state, http, GRACE_SECONDS))
        gc.freeze()  # spare calls the pauses of scanning every imported module
        await runtime.announce_and_wait(listen, http)
        await health.enter_graceful_shutdown()
