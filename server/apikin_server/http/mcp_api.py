"""Serves MCP at `/mcp`: each POST is one message, and gets its reply as JSON."""

from typing import Any

from aiohttp import web
from grpc import StatusCode

from apikin import methods
from apikin.deadlines import Deadlines
from apikin.errors import from_status
from apikin_server.http.json_api import error_response
from apikin_server.mcp.messages import MAX_MESSAGE_BYTES, TOO_LARGE, RpcError
from apikin_server.mcp.protocol import INVALID_REQUEST
from apikin_server.mcp.server import Reply, Server
from apikin_server.service.admission import OverloadError
from apikin_server.service.call import CallError, State
from apikin_server.service.handlers import UNARY


def route(state: State) -> web.RouteDef:
    async def ask(method: str, **keywords: Any) -> Any:
        """As any other call is admitted, run and measured."""
        described = getattr(methods, method)(Deadlines(), **keywords)
        try:
            with state.begin(described.method) as call:
                return await UNARY[described.method](call, described.request)
        except CallError as error:
            raise from_status(error.code.value[0], error.message) from None

    server = Server(ask, state.metrics.count_error)

    async def serve(request: web.Request) -> web.Response:
        try:
            body = await request.clone(client_max_size=MAX_MESSAGE_BYTES + 1).read()
            with state.admission.holding_request(len(body)):
                reply = await server.answer(body, lambda name: request.headers.getall(name, ()))
        except web.HTTPRequestEntityTooLarge:
            reply = server.refuse(RpcError(INVALID_REQUEST, TOO_LARGE, 413))
        except OverloadError as error:
            state.metrics.count_error(StatusCode.RESOURCE_EXHAUSTED)
            return error_response(CallError(StatusCode.RESOURCE_EXHAUSTED, str(error)))
        return _response(reply)

    return web.post("/mcp", serve)


def _response(reply: Reply) -> web.Response:
    if not reply.line:
        return web.Response(status=reply.status)
    return web.Response(body=reply.line, status=reply.status, content_type="application/json")
