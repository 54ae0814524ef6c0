"""The service's methods by name, for both transports to serve."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from google.protobuf.message import Message

from apikin.v1 import recommender_pb2 as pb
from apikin_server import handlers
from apikin_server.call import Call

UNARY: dict[str, tuple[type[Message], Callable[[Call, Any], Awaitable[Message]]]] = {
    "Recommend": (pb.RecommendRequest, handlers.recommend),
    "BatchRecommend": (pb.BatchRecommendRequest, handlers.batch_recommend),
    "GetItem": (pb.GetItemRequest, handlers.get_item),
    "ListItems": (pb.ListItemsRequest, handlers.list_items),
    "ListValues": (pb.ListValuesRequest, handlers.list_values),
    "GetLattice": (pb.GetLatticeRequest, handlers.get_lattice),
    "GetIndex": (pb.GetIndexRequest, handlers.get_index),
    "GetMetrics": (pb.GetMetricsRequest, handlers.get_metrics),
}
STREAMING: dict[str, tuple[type[Message], Callable[[Call, Any], AsyncIterator[Message]]]] = {
    "StreamRanking": (pb.RecommendRequest, handlers.stream_ranking),
    "FindOverlaps": (pb.FindOverlapsRequest, handlers.find_overlaps),
}
