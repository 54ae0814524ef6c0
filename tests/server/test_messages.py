"""Conversions between messages and the engine's types."""

import dataclasses

from apikin.v1 import recommender_pb2 as pb
from apikin_core.answer import Answer, Explanation, OperationMatch, PatternTopic, WishMatch
from apikin_core.query import DescriptionFile, Filter, Query
from apikin_server.service.replies import fill_response, index_message
from apikin_server.service.requests import to_query


def test_a_query_has_the_fields_of_a_request():
    names = {field.name for field in dataclasses.fields(Query)}
    assert names == set(pb.RecommendRequest.DESCRIPTOR.fields_by_name)
    assert to_query(pb.RecommendRequest()) == Query()


def test_every_field_arrives_including_explicit_zeros():
    same = {
        **{"ids": ["a", "b"], "text": "t", "weights": {"w": 2}, "strategy": "s", "unlike": ["u"]},
        **{"exclude": ["e"], "limit": 0, "offset": 3, "min_score": 0.5, "diversity": 0.25},
        **{"collapse": False, "explain": True, "clusters": 0, "max_distance": 0},
    }
    request = pb.RecommendRequest(
        file={"name": "f", "content": b"c"},
        profile={"p": pb.Values(values=["1", "2"])},
        level=pb.LEVEL_OPERATION,
        filters=[{"attribute": "x", "any_of": ["y"], "none_of": ["n"], "minimum": 0}],
        **same,
    )
    assert to_query(request) == Query(
        file=DescriptionFile("f", b"c"),
        profile={"p": ["1", "2"]},
        level="operation",
        filters=[Filter("x", ["y"], ["n"], 0, None)],
        **same,
    )


def test_versions_and_explanations_go_with_their_results():
    why = Explanation(
        {"topics": 1.0},
        ["map"],
        [PatternTopic(2, ["tile"])],
        [OperationMatch("b#get", "get", 0.5)],
        [WishMatch("region", "eu", "uk", 0.25)],
    )
    cards = [("a", "A", "", "", ""), ("b", "B", "", "", "")]
    response = pb.RecommendResponse()
    answer = Answer("service", "s", cards, [1, 0.5], (), {1: ["b2"]}, [Explanation(), why])
    fill_response(response, answer, "g")
    assert [result.collapsed for result in response.results] == [[], ["b2"]]
    assert response.results[1].explanation == pb.Explanation(
        signals={"topics": 1.0},
        words=["map"],
        pattern=[{"id": 2, "words": ["tile"]}],
        operations=[{"id": "b#get", "name": "get", "score": 0.5}],
        wishes=[{"attribute": "region", "wanted": "eu", "found": "uk", "closeness": 0.25}],
    )


def test_an_index_description_gets_enums_and_a_timestamp(engine):
    index = index_message(engine.info()._replace(create_time=1.5))
    assert index.create_time.ToMilliseconds() == 1_500
    assert index.collections[1].level == pb.LEVEL_OPERATION
    kinds = {attribute.name: attribute.kind for attribute in index.collections[0].attributes}
    assert kinds["latency_ms"] == pb.Attribute.KIND_NUMERIC
