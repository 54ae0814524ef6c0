"""From the engine's results to reply messages."""

from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf.duration_pb2 import Duration
from google.protobuf.internal.containers import RepeatedCompositeFieldContainer

from apikin.v1 import recommender_pb2 as pb
from apikin_core.rank.answer import Answer, Explanation
from apikin_core.rank.browse import card_fields
from apikin_core.rank.overlap.search import Overlap
from apikin_server.limits import MAX_WARNINGS
from apikin_server.metrics import BOUNDS_NS, Histogram, Metrics

_LEVELS = {"service": pb.LEVEL_SERVICE, "operation": pb.LEVEL_OPERATION}


def fill_response(response: pb.RecommendResponse, answer: Answer, generation: str) -> None:
    response.generation = generation
    response.strategy = answer.strategy
    response.level = _LEVELS[answer.level]
    if answer.unknown_terms:
        response.unknown_terms.extend(answer.unknown_terms)
    _fill_results(response.results, answer)


def overlap_message(overlap: Overlap, generation: str) -> pb.Overlap:
    message = pb.Overlap(
        operation=pb.Result(**card_fields(overlap.operation)),
        kind=pb.Overlap.Kind.Value(f"KIND_{overlap.kind.upper() or 'UNSPECIFIED'}"),
        generation=generation,
        warnings=overlap.warnings[:MAX_WARNINGS],
    )
    _fill_results(message.matches, overlap.matches)
    return message


def _fill_results(results: RepeatedCompositeFieldContainer[pb.Result], answer: Answer) -> None:
    """The hot path. Setting fields in place takes a third less time than passing keywords."""
    add = results.add
    for card, score in zip(answer.cards, answer.scores, strict=True):
        result = add()
        result.id, result.name, result.summary, service, service_name = card
        result.score = score
        if service:
            result.service = service
            result.service_name = service_name
    for position, twins in answer.collapsed.items():
        results[position].collapsed.extend(twins)
    for position, explanation in enumerate(answer.explanations):
        results[position].explanation.CopyFrom(_explanation(explanation))


def set_duration(duration: Duration, nanoseconds: int) -> None:
    """Like `FromNanoseconds`, without its range checks in Python."""
    duration.seconds, duration.nanos = divmod(nanoseconds, 1_000_000_000)


def _explanation(why: Explanation) -> pb.Explanation:
    return pb.Explanation(
        signals=why.signals,
        words=why.words,
        pattern=[pb.Topic(**topic._asdict()) for topic in why.pattern],
        operations=[pb.Explanation.OperationMatch(**match._asdict()) for match in why.operations],
        wishes=[pb.Explanation.WishMatch(**match._asdict()) for match in why.wishes],
    )


def item_message(item: Mapping[str, Any]) -> pb.Item:
    fields: dict[str, Any] = {
        **item,
        "level": _LEVELS[item["level"]],
        "inputs": [parameter._asdict() for parameter in item["inputs"]],
        "outputs": [parameter._asdict() for parameter in item["outputs"]],
        "attributes": {name: pb.Values(values=v) for name, v in item["attributes"].items()},
    }
    return pb.Item(**fields)


def lattice_message(concepts: Iterable[Mapping[str, Any]]) -> pb.Lattice:
    return pb.Lattice(concepts=[pb.Lattice.Concept(**concept) for concept in concepts])


def values_message(values: Iterable[Mapping[str, Any]], total: int) -> pb.ListValuesResponse:
    page = [pb.ListValuesResponse.Value(**value) for value in values]
    return pb.ListValuesResponse(values=page, total_size=total)


def index_message(index: Mapping[str, Any]) -> pb.Index:
    fields = {**index, "collections": [_collection(c) for c in index["collections"]]}
    created = fields.pop("create_time")
    message = pb.Index(**fields)
    message.create_time.FromMicroseconds(round(created * 1e6))
    return message


def _collection(collection: Mapping[str, Any]) -> dict[str, Any]:
    attributes = [{**a, "kind": f"KIND_{a['kind'].upper()}"} for a in collection["attributes"]]
    return {**collection, "level": _LEVELS[collection["level"]], "attributes": attributes}


def metrics_message(metrics: Metrics, generation: str) -> pb.Metrics:
    message = pb.Metrics(
        latencies=map(_latency, metrics.histograms()),
        errors=metrics.errors(),
        generation=generation,
        reloads=metrics.status.reloads,
        refused_reloads=metrics.status.refused_reloads,
        workers=len(metrics.worker_pids()),
        worker_restarts=metrics.status.restarts,
    )
    set_duration(message.uptime, metrics.uptime_ns())
    set_duration(message.index_age, metrics.index_age_ns())
    return message


def _latency(histogram: Histogram) -> pb.Metrics.Latency:
    count = sum(histogram.buckets)
    latency = pb.Metrics.Latency(
        method=histogram.method,
        strategy=histogram.strategy,
        count=count,
        buckets=[pb.Metrics.Latency.Bucket(count=n) for n in histogram.buckets],
    )
    set_duration(latency.mean, histogram.total_ns // count)
    for duration, fraction in ((latency.p50, 0.5), (latency.p90, 0.9), (latency.p99, 0.99)):
        set_duration(duration, histogram.quantile_ns(fraction))
    for bucket, bound in zip(latency.buckets, BOUNDS_NS, strict=False):
        set_duration(bucket.upper_bound, bound)
    return latency
