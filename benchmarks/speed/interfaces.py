"""Each other way to call the daemon, beside a unary gRPC call with the same queries."""

import json
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection

from google.protobuf.json_format import MessageToJson

from apikin import Client
from apikin.v1 import recommender_pb2 as pb
from benchmarks.speed.table import Row
from benchmarks.speed.timing import interleave
from benchmarks.speed.wire import chunks, daemon_on, drain, requests_of, stub_of
from benchmarks.speed.workload import Workload

TURN_QUERIES = 100
_UNARY = "unary gRPC"


def rows(workload: Workload) -> Iterator[Row]:
    with (
        daemon_on(workload, "--http", "127.0.0.1:0") as daemon,
        stub_of(daemon) as stub,
        Client(daemon.address) as client,
        closing(HTTPConnection(str(daemon.http))) as http,
    ):
        post = partial(_post, http)

        def through_client(request: pb.RecommendRequest) -> None:
            client.recommend(list(request.ids) or None, text=request.text, level="operation")

        for kind, requests in zip(("by id", "text"), requests_of(workload), strict=True):
            turns = chunks(requests[: len(requests) // 2], TURN_QUERIES)
            batches = [pb.BatchRecommendRequest(requests=turn) for turn in turns]
            contenders = {
                _UNARY: (lambda turn: list(map(stub.Recommend, turn)), turns),
                "`apikin.Client`": (lambda turn: list(map(through_client, turn)), turns),
                "Bidirectional stream": (lambda turn: drain(stub.RecommendMany(iter(turn))), turns),
                "Batch": (stub.BatchRecommend, batches),
                "HTTP": (
                    lambda bodies: [post("recommend", body) for body in bodies],
                    [list(map(MessageToJson, turn)) for turn in turns],
                ),
                "HTTP batch": (partial(post, "recommend:batch"), list(map(MessageToJson, batches))),
            }
            timings = interleave(contenders, turn=1)
            unary, *others = (timings.rate(name, len(turns[0])) for name in contenders)
            for name, rates in zip(list(contenders)[1:], others, strict=True):
                yield Row(f"{name}, {kind}", "/s", rates, _UNARY, unary)


def _post(http: HTTPConnection, route: str, body: str) -> object:
    http.request("POST", f"/v1/{route}", body.encode(), {"Content-Type": "application/json"})
    reply = http.getresponse()
    assert reply.status == HTTPStatus.OK, reply.read()
    return json.load(reply)
