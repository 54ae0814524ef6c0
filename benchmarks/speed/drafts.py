"""One API in each format, from the same summaries, so that readers can be compared."""

import json
import re
from collections.abc import Callable, Sequence

from apikin_core.query import DescriptionFile

Operations = dict[str, str]  # name -> summary
_FIELDS = ("account", "name", "limit")
_SCHEMA = {"type": "object", "properties": {field: {"type": "string"} for field in _FIELDS}}
_URL = "https://api.example.com"


def draft(format_: str, summaries: Sequence[str]) -> DescriptionFile:
    names = ("_".join(re.findall("[a-z]+", each.lower())[:3]) for each in summaries)
    operations = dict(zip((f"{name}_{n}" for n, name in enumerate(names)), summaries, strict=True))
    name, write = FORMATS[format_]
    return DescriptionFile(name, write(operations).encode())


def _openapi(operations: Operations) -> str:
    body = {"content": {"application/json": {"schema": _SCHEMA}}}
    paths = {
        f"/{name}": {"post": {"operationId": name, "summary": summary, "requestBody": body}}
        for name, summary in operations.items()
    }
    info = {"title": "Draft", "version": "1"}
    return json.dumps({"openapi": "3.0.3", "info": info, "paths": paths})


def _graphql(operations: Operations) -> str:
    arguments = ", ".join(f"{field}: String" for field in _FIELDS)
    fields = (
        f"{json.dumps(text)} {name}({arguments}): String" for name, text in operations.items()
    )
    return "\n".join(["type Query {", *fields, "}"])


def _postman(operations: Operations) -> str:
    raw = json.dumps(dict.fromkeys(_FIELDS, "text"))
    request = {"method": "POST", "body": {"mode": "raw", "raw": raw}}
    items = [
        {"name": summary, "request": request | {"url": f"{_URL}/{name}"}}
        for name, summary in operations.items()
    ]
    schema = "https://schema.getpostman.com/json/collection/v2.1.0/collection.json"
    return json.dumps({"info": {"name": "Draft", "schema": schema}, "item": items})


def _functions(operations: Operations) -> str:
    functions = (
        {"name": name, "description": summary, "parameters": _SCHEMA}
        for name, summary in operations.items()
    )
    return json.dumps([{"type": "function", "function": each} for each in functions])


def _a2a(operations: Operations) -> str:
    skills = [
        {"id": name, "name": name, "description": summary, "tags": _FIELDS}
        for name, summary in operations.items()
    ]
    card = {"protocolVersion": "0.3.0", "name": "Draft", "url": _URL, "capabilities": {}}
    return json.dumps(card | {"skills": skills})


def _backstage(operations: Operations) -> str:
    return (
        "apiVersion: backstage.io/v1alpha1\nkind: API\nmetadata:\n  name: draft\n"
        "spec:\n  type: openapi\n  lifecycle: production\n  owner: team\n"
        f"  definition: |\n    {_openapi(operations)}\n"
    )


FORMATS: dict[str, tuple[str, Callable[[Operations], str]]] = {
    "OpenAPI": ("draft.json", _openapi),
    "GraphQL": ("draft.graphql", _graphql),
    "Postman": ("draft.postman_collection.json", _postman),
    "Function declarations": ("functions.json", _functions),
    "A2A": ("agent-card.json", _a2a),
    "Backstage": ("catalog-info.yaml", _backstage),
}
