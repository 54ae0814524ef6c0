"""The HTTP port."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from prometheus_client.aiohttp import make_aiohttp_handler

from apikin_server.address import Address
from apikin_server.call import State
from apikin_server.prometheus import registry_of
from apikin_server.security import OPEN, TOKEN_ADVICE, Security


@asynccontextmanager
async def serving_http(
    state: State, address: Address, grace: float, security: Security = OPEN
) -> AsyncIterator[Address]:
    """Serve within the block, and give running requests `grace` seconds after it."""
    app = web.Application(middlewares=[_token_check(security)] if security.token_digests else [])
    app.router.add_get("/metrics", make_aiohttp_handler(registry_of(state.metrics)))
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=grace)
    with address.listen("--http") as listener:
        await runner.setup()
        try:
            await web.SockSite(runner, listener, ssl_context=security.ssl_context()).start()
            yield address._replace(port=listener.getsockname()[1])
        finally:
            await runner.cleanup()


def _token_check(security: Security) -> Middleware:
    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not security.accepts(request.headers.get("Authorization", "")):
            raise web.HTTPUnauthorized(text=TOKEN_ADVICE, headers={"WWW-Authenticate": "Bearer"})
        return await handler(request)

    return check
