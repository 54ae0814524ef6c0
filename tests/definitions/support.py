"""Definitions read from small files, each checked by an independent validator."""

import json

from jsonschema import Draft202012Validator

from tests.catalog.support import openapi, read


def defined(folder, files):
    """The definitions of the first service's operations, or else its own."""
    reading = read(folder, files)
    assert reading.errors == []
    service = reading.services[0]
    found = [item.definition for item in service.operations or [service]]
    for definition in found:
        for text in filter(None, (definition.input_schema, definition.output_schema)):
            Draft202012Validator.check_schema(json.loads(text))
    return found


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def taking(schema, **operation):
    content = {"application/json": {"schema": schema}}
    return {"post": {"requestBody": {"required": True, "content": content}, **operation}}


def posted(folder, schema, **schemas):
    text = openapi({"/a": taking(schema)}, components={"schemas": schemas})
    return defined(folder, {"a.json": text})[0]


def inputs(definition):
    return json.loads(definition.input_schema)


def accepts(definition, value):
    return Draft202012Validator(inputs(definition)).is_valid(value)
