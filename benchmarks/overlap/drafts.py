"""One-operation OpenAPI drafts, reworded or as published."""

import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from apikin_core.catalog.model import Item, Parameter
from apikin_core.query import DescriptionFile
from benchmarks.overlap.rewording import Rewriter

_METHODS = ("get", "put", "post", "patch", "delete")


def one_operation(provider: Path, chance: random.Random) -> DescriptionFile | None:
    """One of a provider's files, cut down to one operation if it has any."""
    file = chance.choice(sorted(provider.rglob("*.json")) or [provider])
    document = json.loads(file.read_bytes())
    paths = document.get("paths", {})
    keys = [(path, method) for path, item in paths.items() for method in _METHODS if method in item]
    if not keys:
        return None
    path, method = chance.choice(keys)
    kept = {key: value for key, value in paths[path].items() if key in (method, "parameters")}
    cut = document | {"paths": {path: kept}, "webhooks": {}}
    return DescriptionFile(file.name, json.dumps(cut).encode())


def reworded(item: Item, rewriter: Rewriter) -> DescriptionFile:
    """Keeps the HTTP method, and drops the API's title, tags and parameter descriptions."""
    method, _, path = item.id.partition("#")[2].partition(" ")
    operation = {
        "operationId": rewriter.name(_own_name(item, path)),
        "summary": rewriter.summary(item.summary),
        "description": rewriter.description(item.description),
        "requestBody": _body(item.inputs, rewriter),
        "responses": {"200": _body(item.outputs, rewriter)},
    }
    paths = {rewriter.path(path): {method.lower(): operation}}
    draft = {"openapi": "3.0.3", "info": {"title": "Draft", "version": "1"}, "paths": paths}
    return DescriptionFile("draft.json", json.dumps(draft).encode())


def _own_name(item: Item, path: str) -> str:
    """Without a vendor's namespace, and with the verb first: `Pets_List` is `List Pets`."""
    if item.name.endswith(path):
        return " ".join(item.summary.split()[:4]) or item.name
    parts = item.name.split("." if "." in item.name else "_" if item.name[0].isupper() else "/")
    return " ".join(reversed(parts[-2:]))


def _body(parameters: Sequence[Parameter], rewriter: Rewriter) -> dict[str, Any]:
    properties = {
        rewriter.name(parameter.name): {
            "properties": {rewriter.name(field): {"type": "string"} for field in parameter.fields}
        }
        for parameter in parameters
    }
    schema = {"type": "object", "properties": properties}
    return {"content": {"application/json": {"schema": schema}}} if properties else {}
