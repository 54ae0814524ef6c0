"""Serves the handlers over gRPC, with the standard health and reflection services.

Requests arrive as bytes and are decoded inside the `Call`. Left to gRPC, a malformed one would
give UNKNOWN and the text of an exception. Each method reads its own request too, because gRPC
leaves a call that ends without one hanging.
"""

import asyncio
from collections.abc import AsyncIterator
from typing import Any, TypeVar

import grpc
from google.protobuf.message import DecodeError, Message
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from apikin.address import Address
from apikin.connection import MAX_MESSAGE_BYTES
from apikin.v1 import recommender_pb2 as pb
from apikin_core.errors import QueryError
from apikin_server.metrics.counters import SERVICE
from apikin_server.security import OPEN, TOKEN_ADVICE, Security
from apikin_server.service import handlers
from apikin_server.service.admission import OverloadError
from apikin_server.service.call import CallError, State
from apikin_server.service.handlers import STREAMING, UNARY
from apikin_server.service.limits import MAX_UNREAD_CALLS

Request = TypeVar("Request", bound=Message)
Context = grpc.aio.ServicerContext[bytes, bytes]

# For `grpc.aio.server`.
SERVER_OPTIONS = (
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.max_send_message_length", MAX_MESSAGE_BYTES),
    ("grpc.server.max_pending_requests", MAX_UNREAD_CALLS),
    ("grpc.server.max_pending_requests_hard_limit", MAX_UNREAD_CALLS),
)

_UNDECODABLE = b"\xff"  # stands for a request that never came


def add_port(server: grpc.aio.Server, address: Address, security: Security) -> int:
    """Bind, with TLS if it is set up, and return the port. Raises RuntimeError as gRPC does."""
    if (pem := security.pem()) is None:
        return server.add_insecure_port(str(address))
    key, chain, authorities = pem
    credentials = grpc.ssl_server_credentials([(key, chain)], authorities, bool(authorities))
    return server.add_secure_port(str(address), credentials)


async def add_services(
    server: grpc.aio.Server, state: State, security: Security = OPEN
) -> health.aio.HealthServicer:
    """Add all three services, and return the one that reports health."""
    if security.token_digests:
        server.add_generic_rpc_handlers([_TokenCheck(state, security)])
    methods = {name: _unary(state, name) for name in UNARY}
    methods |= {name: _streaming(state, name) for name in STREAMING}
    methods["RecommendMany"] = _recommend_many(state)
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(SERVICE.full_name, methods)]
    )

    health_service = health.aio.HealthServicer()
    await health_service.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(health_service, server)
    names = (SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME)
    reflection.enable_server_reflection(names, server)
    return health_service


class _TokenCheck(grpc.GenericRpcHandler):
    """Comes before the methods, and takes any call without a token before its request is read."""

    def __init__(self, state: State, security: Security) -> None:
        async def refuse(_requests: object, context: Context) -> None:
            state.metrics.count_error(grpc.StatusCode.UNAUTHENTICATED)
            _fail(context, grpc.StatusCode.UNAUTHENTICATED, TOKEN_ADVICE)

        self._refusal: grpc.RpcMethodHandler[bytes, bytes]
        self._refusal = grpc.stream_stream_rpc_method_handler(refuse)
        self._security = security

    def service(self, details: grpc.HandlerCallDetails) -> "grpc.RpcMethodHandler[Any, Any] | None":
        for key, value in details.invocation_metadata:
            if key == "authorization" and self._security.accepts(str(value)):
                return None
        return None if details.method.startswith(f"/{health.SERVICE_NAME}/") else self._refusal


def _unary(state: State, method: str) -> "grpc.RpcMethodHandler[bytes, bytes]":
    request_type, handler = handlers.request_type(method), UNARY[method]

    async def serve(_requests: object, context: Context) -> bytes:
        data = await _read(context)
        try:
            with state.begin(method) as call, call.admission.holding_request(len(data)):
                return (await handler(call, _decode(request_type, data))).SerializeToString()
        except CallError as error:
            status = error.code, error.message
        del data, call  # `abort` keeps this frame alive until the garbage collector runs
        return await context.abort(*status)

    return grpc.stream_unary_rpc_method_handler(serve)


def _streaming(state: State, method: str) -> "grpc.RpcMethodHandler[bytes, bytes]":
    request_type, handler = handlers.request_type(method), STREAMING[method]

    async def replies(_requests: object, context: Context) -> AsyncIterator[bytes]:
        data = await _read(context)
        try:
            with (
                state.begin(method) as call,
                call.admission.streams.holding(1),
                call.admission.holding_request(len(data)),
            ):
                async for reply in handler(call, _decode(request_type, data)):
                    yield reply.SerializeToString()
        except CallError as error:
            _fail(context, error.code, error.message)

    return grpc.stream_stream_rpc_method_handler(replies)


def _recommend_many(state: State) -> "grpc.RpcMethodHandler[bytes, bytes]":
    async def answer(data: bytes) -> pb.RecommendOutcome:
        # Each query is a call of its own, so a stream that stays open holds on to no index.
        try:
            with state.begin("RecommendMany") as call, call.admission.holding_request(len(data)):
                request, outcome = _decode(pb.RecommendRequest, data), pb.RecommendOutcome()
                await handlers.recommend(call, request, outcome.response)
                return outcome
        except CallError as error:
            return pb.RecommendOutcome(error=error.status())

    async def outcomes(_requests: object, context: Context) -> AsyncIterator[bytes]:
        # The next read waits beside each write, so one turn of gRPC's poller ends both.
        reading = asyncio.create_task(context.read())
        try:
            with state.admission.streams.holding(1):
                while isinstance(data := await reading, bytes):
                    reading = asyncio.create_task(context.read())
                    yield (await answer(data)).SerializeToString()
        except OverloadError as error:
            state.metrics.count_error(grpc.StatusCode.RESOURCE_EXHAUSTED)
            _fail(context, grpc.StatusCode.RESOURCE_EXHAUSTED, str(error))
        finally:
            reading.cancel()

    return grpc.stream_stream_rpc_method_handler(outcomes)


async def _read(context: Context) -> bytes:
    data = await context.read()
    return data if isinstance(data, bytes) else _UNDECODABLE


def _fail(context: Context, code: grpc.StatusCode, message: str) -> None:
    """End a stream. Unlike `abort`, this leaves nothing for the garbage collector."""
    context.set_code(code)
    context.set_details(message)


def _decode(request_type: type[Request], data: bytes) -> Request:
    try:
        return request_type.FromString(data)
    except DecodeError:
        raise QueryError(f"the request is not a valid {request_type.__name__} message") from None
