"""The HTTP port."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from apikin_server.address import Address
from apikin_server.call import State
from apikin_server.prometheus import registry_of


@asynccontextmanager
async def serving_http(state: State, address: Address, grace: float) -> AsyncIterator[Address]:
    """Serve within the block, and give running requests `grace` seconds after it."""
    app = web.Application()
    app.router.add_get("/metrics", make_aiohttp_handler(registry_of(state.metrics)))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=grace)
    with address.listen("--http") as listener:
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            yield address._replace(port=listener.getsockname()[1])
        finally:
            await runner.cleanup()
