"""The HTTP port behind `Client`'s interface, so that one suite tests both."""

import json
from http.client import HTTPConnection
from urllib.parse import urlencode

import grpc
import pytest
from google.protobuf import json_format

import apikin
from apikin.errors import from_status
from apikin.v1 import recommender_pb2 as pb

ROUTES = {
    "Recommend": "POST /v1/recommend",
    "BatchRecommend": "POST /v1/recommend:batch",
    "FindOverlaps": "POST /v1/overlaps",
    "GetItem": "GET /v1/item",
    "ListItems": "POST /v1/items",
    "ListValues": "POST /v1/values",
    "GetLattice": "GET /v1/lattice",
    "GetIndex": "GET /v1/index",
    "GetMetrics": "GET /v1/metrics",
}


class HttpClient(apikin.Recommender):
    def __init__(self, address):
        self._connection = HTTPConnection(address)

    def close(self):
        self._connection.close()

    def _call(self, method, request, seconds):
        (reply,) = self._replies(method, request, seconds)
        return reply

    def _replies(self, method, request, seconds):
        if method not in ROUTES:
            pytest.skip(f"HTTP has no {method}")
        verb, path = ROUTES[method].split()
        fields = json_format.MessageToDict(request)
        if verb == "GET":
            self._connection.request(verb, f"{path}?{urlencode(fields)}")
        else:
            self._connection.request(verb, path, json.dumps(fields))
        reply_type = (
            pb.DESCRIPTOR.services_by_name["Recommender"].methods_by_name[method].output_type
        )
        for fields in map(json.loads, self._connection.getresponse().read().splitlines()):
            if error := fields.get("error"):
                raise from_status(grpc.StatusCode[error["status"]].value[0], error["message"])
            yield json_format.ParseDict(fields, getattr(pb, reply_type.name)())
