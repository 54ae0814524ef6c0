import json

import pytest

from apikin_core.catalog import limits
from apikin_core.catalog.model import Parameter
from tests.catalog.support import (
    PETS_YAML,
    names,
    only_service,
    openapi,
    read,
    returning,
)


def test_reads_a_service_and_its_operations(tmp_path):
    service = only_service(tmp_path, {"pets.yaml": PETS_YAML})
    assert (service.name, service.description, service.tags) == (
        "Pets",
        "Adopt a pet",
        ("animals",),
    )
    assert service.attributes == {
        "format": ("openapi",),
        "version": ("1.10",),
    }
    get, put = service.operations  # the path item's other keys are not operations
    assert (get.id, get.name, get.summary) == ("pets.yaml#GET /pets/{id}", "getPet", "One pet")
    assert (put.name, put.summary) == ("PUT /pets/{id}", "Replace a pet")
    assert get.attributes == {"method": ("GET",), "deprecated": ("false",)}
    assert put.attributes["deprecated"] == ("true",)


def test_parameters_are_inherited_overridden_and_kept_as_typed(tmp_path):
    get, put = only_service(tmp_path, {"pets.yaml": PETS_YAML}).operations
    country = Parameter("country", fields=("NO", "SE", "0000-00-00"))
    keeper = Parameter("keeper", "Who feeds it", ("Owner", "on", "serial"))
    assert get.inputs == (Parameter("id", "Which pet", required=True), country)
    assert set(put.inputs) == {
        Parameter("id", "The pet to replace", required=True),
        country,
        keeper._replace(fields=("Owner", "on")),
        Parameter("on"),
    }
    assert set(get.outputs) == {keeper, Parameter("on"), Parameter("serial")}


def test_a_repeated_yaml_key_keeps_both_operations(tmp_path):
    text = "openapi: 3.0.0\npaths:\n  /pets:\n    get: {}\n  /pets:\n    post: {}\n"
    assert names(only_service(tmp_path, {"a.yml": text}).operations) == ["GET /pets", "POST /pets"]


@pytest.mark.parametrize("name", ["a.json", "a.yaml"])
def test_json_is_read_as_json_whatever_its_name(tmp_path, name):
    text = '{\n\t"openapi": "3.0.0",\n\t"info": {"title": "A\x80B\\ud800", "version": 1.10}}'
    service = only_service(tmp_path, {name: text})
    assert (service.name, service.attributes["version"]) == ("A B", ("1.10",))


def test_references_start_from_the_file_that_holds_them(tmp_path):
    files = {
        "api.json": openapi({"/a": {"$ref": "paths/a.json#/~1a"}}),
        "paths/a.json": json.dumps(
            returning({"$ref": "../lib/common.yaml#/components/schemas/Page"})
        ),
        "lib/common.yaml": "openapi: 3.0.0\ninfo: {title: Shared}\npaths: {}\ncomponents:\n"
        "  schemas: {Page: {properties: {problem: {$ref: Error.yaml}}}}",
        "lib/Error.yaml": "properties: {code: {}, details: {items: {$ref: Error.yaml}}}",
    }
    (operation,) = only_service(tmp_path, files).operations
    assert operation.outputs == (Parameter("problem", fields=("Error", "code", "details")),)


def test_an_api_that_lends_a_schema_stays_a_service(tmp_path):
    borrower = openapi(returning({"$ref": "pets.yaml#/components/schemas/Named"}))
    services = read(tmp_path, {"a.json": borrower, "pets.yaml": PETS_YAML}).services
    assert names(services) == ["T", "Pets"]
    assert names(services[0].operations[0].outputs) == ["on", "serial"]


def test_broken_and_circular_references_lose_only_their_detail(tmp_path):
    paths = returning({"properties": {"a": {"$ref": "#/no"}, "b": {"$ref": "gone.yaml"}}})
    paths["/a"]["parameters"] = [{"$ref": "#/loop"}, {"name": "q", "in": "query"}]
    reading = read(tmp_path, {"a.json": openapi(paths, loop={"$ref": "#/loop"})})
    (operation,) = reading.services[0].operations
    assert names(operation.inputs + operation.outputs) == ["q", "a", "b"]
    assert [warning.cause.split()[2] for warning in reading.warnings] == [
        "#/loop:",
        "#/no:",
        "gone.yaml:",
    ]


def test_a_huge_recursive_schema_is_cut_short(tmp_path):
    node = {
        "description": "word " * 9999,
        "properties": {f"p{n}": {"$ref": "#/N"} for n in range(999)},
    }
    text = openapi(returning({"$ref": "#/N"}), N=node)
    outputs = only_service(tmp_path, {"a.json": text}).operations[0].outputs
    assert len(outputs) == limits.MAX_PARAMETERS
    assert len(outputs[0].fields) == limits.MAX_FIELDS
    assert 0 < len(outputs[0].description) <= limits.MAX_NAME_CHARS


def test_swagger_2_bodies_and_responses(tmp_path):
    text = """swagger: "2.0"
paths:
  /a:
    post:
      parameters: [{name: body, in: body, schema: {properties: {city: {}}}}]
      responses: {default: {schema: {properties: {rain: {}}}}}"""
    (operation,) = only_service(tmp_path, {"a.yaml": text}).operations
    assert (names(operation.inputs), names(operation.outputs)) == (["city"], ["rain"])


def test_webhooks_and_further_methods_are_operations(tmp_path):
    paths = {"x-note": {"get": {}}, "/a": {"query": {}, "additionalOperations": {"COPY": {}}}}
    service = only_service(tmp_path, {"a.json": openapi(paths, webhooks={"born": {"post": {}}})})
    assert names(service.operations) == ["QUERY /a", "COPY /a", "POST born"]


def test_provider_and_category_are_only_what_is_declared(tmp_path):
    info = {"x-providerName": "example.com", "x-apisguru-categories": ["media", "text"]}
    attributes = only_service(tmp_path, {"a.json": openapi({}, info=info)}).attributes
    assert (attributes["provider"], attributes["category"]) == (("example.com",), ("media", "text"))


@pytest.mark.parametrize(("count", "kept"), [(4, ["p0", "p1", "p2", "p3"]), (6, ["p0"])])
def test_a_block_of_optional_parameters_on_every_path_is_left_out(tmp_path, count, kept):
    shared = [{"name": f"p{n}", "in": "query", "required": n == 0} for n in range(count)]
    item = {"parameters": [{"$ref": f"#/x/{n}"} for n in range(count)], "get": {}}
    service = only_service(tmp_path, {"a.json": openapi({"/a": item, "/b": item}, x=shared)})
    assert names(service.operations[1].inputs) == kept


def test_streams_encoded_pointers_and_comments_beside_references(tmp_path):
    pet = {"$ref": "#/$defs/a~1Pet%20Card"}
    properties = {
        "beside": pet | {"description": "Beside"},
        "joined": {"allOf": [pet, {"description": "Joined"}]},
        "listed": {"items": pet},
    }
    content = {"application/jsonl": {"itemSchema": {"properties": properties}}}
    paths = {"/a": {"query": {"responses": {"2XX": {"content": content}}}}}
    card = {"description": "A pet", "properties": {"age": {}}}
    text = openapi(paths, **{"$defs": {"a/Pet Card": card}})
    (operation,) = only_service(tmp_path, {"a.json": text}).operations
    assert [output.description for output in operation.outputs] == ["Beside", "Joined", "A pet"]
    assert {output.fields[1:] for output in operation.outputs} == {("age",)}


def test_references_beside_one_to_another_file_start_from_their_own(tmp_path):
    beside = [{"$ref": "#/parameters/near"}, {"$ref": "parts/far.json"}]
    paths = {"/a": {"$ref": "parts/item.json", "parameters": beside}}
    item = {
        "get": {"parameters": [{"$ref": "#/own"}]},
        "own": {"name": "own", "in": "query"},
        "parameters": {"near": {"name": "wrong", "in": "query"}},
    }
    files = {
        "a 100%.json": openapi(paths, parameters={"near": {"name": "near", "in": "query"}}),
        "parts/item.json": json.dumps(item),
        "parts/far.json": json.dumps({"name": "far", "in": "query"}),
    }
    (operation,) = only_service(tmp_path, files).operations
    assert [parameter.name for parameter in operation.inputs] == ["near", "far", "own"]


def test_a_node_that_holds_itself_may_stand_beside_a_reference_to_another_file(tmp_path):
    text = "openapi: 3.0.0\npaths:\n  /a: {$ref: item.json, x-loop: &loop {again: *loop}}"
    files = {"a.yaml": text, "item.json": '{"get": {"summary": "Fetch"}}'}
    assert [each.summary for each in only_service(tmp_path, files).operations] == ["Fetch"]
