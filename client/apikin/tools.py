"""A definition as the tool that MCP, OpenAI or Anthropic takes."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from apikin.errors import FailedPrecondition, InvalidArgument
from apikin.v1 import recommender_pb2 as pb

Vendor = Literal["mcp", "openai", "anthropic"]
VENDORS: tuple[Vendor, ...] = ("mcp", "openai", "anthropic")

_Schema = dict[str, Any]

_MAX_DESCRIPTION_CHARS = 1_024  # some of OpenAI's endpoints refuse more
_COMBINATIONS = ("allOf", "anyOf", "oneOf")
_REFUSED_AT_THE_TOP = (*_COMBINATIONS, "not", "enum", "const", "$ref")  # by OpenAI or Anthropic
_MAX_PARTS = 64
_MAX_KEY_CHARS = 64
_NOT_IN_A_KEY = re.compile(r"[^a-zA-Z0-9_.-]+")  # Anthropic's rule for a property's name
_HOLD_A_SCHEMA = (*_COMBINATIONS, "items", "prefixItems", "additionalProperties", "not")
_HOLD_NAMED_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")


def as_tool(item: pb.Item | pb.Result, vendor: Vendor) -> dict[str, Any]:
    """An item from `get`, or a result of `recommend(definitions=True)`, as a vendor's tool.

    `get` takes the tool's name in place of the id. OpenAI's form is that of Chat Completions.
    """
    if vendor not in VENDORS:
        raise InvalidArgument(f"there is no vendor {vendor!r}: use one of {', '.join(VENDORS)}")
    definition = _definition_of(item)
    tool: dict[str, Any] = {"name": definition.tool_name, "description": _description(item)}
    schema = json.loads(definition.input_schema)
    if vendor == "mcp":
        tool["inputSchema"] = schema if schema.get("type") == "object" else _one_object(schema)
        output = json.loads(definition.output_schema or "{}")
        if output.get("type") == "object":  # most revisions of MCP allow no other
            tool["outputSchema"] = output
        return tool
    schema = _one_object(schema)
    if vendor == "anthropic":
        return tool | {"input_schema": _with_legal_keys(schema)}
    _give_arrays_items(schema)
    tool["description"] = tool["description"][:_MAX_DESCRIPTION_CHARS]
    return {"type": "function", "function": tool | {"parameters": schema}}


def tool_arguments(item: pb.Item | pb.Result, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A model's arguments under the definition's names.

    Anthropic refuses names such as `$top` and `filter[id]`, so its tools have others.
    """
    schema = _one_object(json.loads(_definition_of(item).input_schema))
    names = {key: name for name, key in _legal_keys(schema["properties"]).items()}
    return {names.get(key, key): value for key, value in arguments.items()}


def _definition_of(item: pb.Item | pb.Result) -> pb.Definition:
    if item.HasField("definition"):
        return item.definition
    rebuild = "rebuild the index with `apikin build`"
    if isinstance(item, pb.Result):
        advice = (
            "ask with definitions=True, and skip results that still have none, such as webhooks"
        )
    elif item.operation_count:
        raise InvalidArgument(f"{item.id!r} is a service, not a tool: give one of its operations")
    elif item.level == pb.LEVEL_OPERATION:
        advice = f"if it came from `get`, {rebuild}"
    else:
        advice = f"give its record `inputs`, and {rebuild}"
    raise FailedPrecondition(f"{item.id!r} has no definition: {advice}")


def _description(item: pb.Item | pb.Result) -> str:
    text = item.description if isinstance(item, pb.Item) else ""
    if not text:
        return item.summary or item.name
    if item.summary.rstrip("…") in text:
        return text
    return f"{item.summary.rstrip('.')}. {text}"


def _one_object(schema: _Schema) -> _Schema:
    """The schema with no combination at its top. Alternatives' properties become optional."""
    properties: _Schema = {}
    required: list[Any] = []
    parts: list[tuple[Any, bool]] = [(schema, True)]
    for number, (part, always) in enumerate(parts):  # the loop appends to it
        if not isinstance(part, dict) or number > _MAX_PARTS:
            continue
        if isinstance(part.get("properties"), dict):
            properties |= {k: v for k, v in part["properties"].items() if k not in properties}
        required += _listed(part.get("required")) if always else []
        parts.append((_target(schema, part.get("$ref")), always))
        for keyword in _COMBINATIONS:
            parts += [(each, always and keyword == "allOf") for each in _listed(part.get(keyword))]
    plain = {key: value for key, value in schema.items() if key not in _REFUSED_AT_THE_TOP}
    plain |= {"type": "object", "properties": properties}
    if required or "required" in plain:
        plain["required"] = list(dict.fromkeys(name for name in required if isinstance(name, str)))
    return plain


def _target(root: _Schema, reference: object) -> object:
    if not (isinstance(reference, str) and reference.startswith("#/")):
        return None
    node: object = root
    for token in reference.split("/")[1:]:
        node = node.get(token) if isinstance(node, dict) else None
    return node


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _legal_keys(names: Iterable[str]) -> dict[str, str]:
    """A new name for each that needs one."""
    taken, keys = set(names), {}
    for name in names:
        if not 0 < len(name) <= _MAX_KEY_CHARS or _NOT_IN_A_KEY.search(name):
            key = stem = _NOT_IN_A_KEY.sub("_", name).strip("_")[: _MAX_KEY_CHARS - 6] or "input"
            number = 1
            while key in taken:
                number += 1
                key = f"{stem}_{number}"
            taken.add(key)
            keys[name] = key
    return keys


def _with_legal_keys(schema: _Schema) -> _Schema:
    keys = _legal_keys(schema["properties"])
    schema["properties"] = {keys.get(name, name): v for name, v in schema["properties"].items()}
    if "required" in schema:
        schema["required"] = [keys.get(name, name) for name in schema["required"]]
    return schema


def _give_arrays_items(schema: _Schema) -> None:
    """OpenAI refuses an array that does not say what it holds."""
    pending: list[Any] = [schema]
    for node in pending:  # the loop appends to it
        if isinstance(node, list):
            pending += node
        elif isinstance(node, dict):
            if node.get("type") == "array" or "array" in _listed(node.get("type")):
                node.setdefault("items", {})
            pending += [node[key] for key in _HOLD_A_SCHEMA if key in node]
            for key in _HOLD_NAMED_SCHEMAS:
                pending += node[key].values() if isinstance(node.get(key), dict) else ()
