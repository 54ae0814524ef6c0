"""The HTTP port."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from prometheus_client.aiohttp import make_aiohttp_handler

from apikin_server.address import Address
from apikin_server.call import State, without_message
from apikin_server.prometheus import registry_of
from apikin_server.security import OPEN, TOKEN_ADVICE, Security


def _redact(record: logging.LogRecord) -> bool:
    """aiohttp's errors quote the line that it could not parse, which may hold a token."""
    if record.exc_info and (error := record.exc_info[1]):
        record.msg, record.args = "HTTP request failed: %s", (without_message(error),)
        record.exc_info = None
    return True


_log = logging.getLogger(__name__)
_log.addFilter(_redact)


@asynccontextmanager
async def serving_http(
    state: State, address: Address, grace: float, security: Security = OPEN
) -> AsyncIterator[Address]:
    """Serve within the block, and give running requests `grace` seconds after it."""
    app = web.Application(middlewares=[_token_check(security)] if security.token_digests else [])
    app.router.add_get("/metrics", make_aiohttp_handler(registry_of(state.metrics)))
    runner = web.AppRunner(app, access_log=None, logger=_log, shutdown_timeout=grace)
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
