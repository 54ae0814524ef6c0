"""The methods in wire form, which a thread or a runner can run."""

from collections.abc import Iterator
from functools import cache

from google.protobuf.message import Message

from apikin.v1 import recommender_pb2 as pb
from apikin_server.metrics.counters import SERVICE
from apikin_server.service import methods
from apikin_server.service.call import Call
from apikin_server.service.requests import decode


def unary(call: Call, data: bytes) -> Iterator[bytes]:
    request = decode(request_type(call.method), data)
    yield methods.UNARY[call.method](call, request).SerializeToString()


def streaming(call: Call, data: bytes) -> Iterator[bytes]:
    for reply in methods.STREAMING[call.method](call, decode(request_type(call.method), data)):
        yield reply.SerializeToString()


def recommend(call: Call, data: bytes) -> Iterator[bytes]:
    """One query, which may be part of another method's call."""
    yield methods.recommend(call, decode(pb.RecommendRequest, data)).SerializeToString()


@cache
def request_type(method: str) -> type[Message]:
    kind: type[Message] = getattr(pb, SERVICE.methods_by_name[method].input_type.name)
    return kind


@cache
def reply_type(method: str) -> type[Message]:
    kind: type[Message] = getattr(pb, SERVICE.methods_by_name[method].output_type.name)
    return kind
