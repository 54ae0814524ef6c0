"""A server made with the official SDK, with its tools on three pages.

With the argument `http`, it prints its port and serves /sse/mcp and /json/mcp, and the same under
/stateless, where `initialize` is turned away.
"""

import socket
import sys
from contextlib import AsyncExitStack

import anyio
import uvicorn
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from starlette.responses import Response

NAMES = ["get_forecast", "get_tides", "get_alerts"]
SCHEMA = {"type": "object", "properties": {"days": {"type": "integer", "default": 3}}}


async def list_tools(context, params):
    page = int(params.cursor) if params and params.cursor else 0
    tool = types.Tool(name=NAMES[page], description=context.protocol_version, input_schema=SCHEMA)
    return types.ListToolsResult(tools=[tool], next_cursor=str(page + 1) if page < 2 else None)


def new_server():
    return Server("weather", version="1.2", instructions="Asks the sky.", on_list_tools=list_tools)


async def serve_stdio():
    server = new_server()
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


async def serve_http():
    apps = {
        kind: new_server().streamable_http_app(json_response=kind == "json")
        for kind in ("sse", "json")
    }

    async def route(scope, receive, send):
        *prefix, kind, _ = scope["path"].split("/")
        is_stateless = dict(scope["headers"]).get(b"mcp-protocol-version") == b"2026-07-28"
        app = (
            Response(status_code=400) if "stateless" in prefix and not is_stateless else apps[kind]
        )
        await app(scope | {"path": "/mcp"}, receive, send)

    async with AsyncExitStack() as stack:
        for app in apps.values():
            await stack.enter_async_context(app.router.lifespan_context(app))
        listener = socket.create_server(("127.0.0.1", 0))
        sys.stdout.write(f"{listener.getsockname()[1]}\n")
        sys.stdout.flush()
        await uvicorn.Server(uvicorn.Config(route, lifespan="off", log_level="error")).serve(
            [listener]
        )


if __name__ == "__main__":
    anyio.run(serve_http if "http" in sys.argv else serve_stdio)
