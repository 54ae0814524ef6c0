"""The fields that an object has only under a condition."""

from itertools import islice

from apikin_core.catalog import limits
from apikin_core.catalog.defining.keywords import Spend
from apikin_core.definitions.shapes import ANYTHING, NOTHING, Inside, Schema, Shape

_KEYWORDS = ("then", "else", "dependentSchemas", "allOf")  # only conditions are left in `allOf`
_FIELD_CHARS = 16  # what looking at one field is counted as


def conditional_fields(inside: Inside, spend: Spend) -> dict[str, Schema]:
    """Each allows what any branch does. One that a condition only tests allows anything."""
    branches = [inside]
    tested: dict[str, Schema] = {}
    uses: dict[str, dict[Schema, None]] = {}
    for branch in islice(branches, limits.MAX_SCHEMA_PARTS):  # the loop appends to it
        if branch is not inside:
            spend(_FIELD_CHARS * len(branch.properties))
            for name, schema in branch.properties.items():
                if schema is not NOTHING:
                    uses.setdefault(name, {})[schema] = None
        names = list(each) if type(each := branch.others.get("dependentSchemas")) is dict else []
        if isinstance(test := branch.others.get("if"), Schema):
            names += [*test.shape.inside.properties, *test.shape.inside.required]
        spend(_FIELD_CHARS * len(names))
        tested |= dict.fromkeys(names, ANYTHING)
        for keyword in _KEYWORDS:
            inner = branch.others.get(keyword, [])
            listed = [inner] if isinstance(inner, Schema) else inner
            schemas = listed.values() if isinstance(listed, dict) else listed
            branches += [each.shape.inside for each in islice(schemas, limits.MAX_SCHEMA_PARTS)]
    return tested | {name: any_of(list(schemas)) for name, schemas in uses.items()}


def any_of(schemas: list[Schema]) -> Schema:
    if len(schemas) == 1:
        return schemas[0]
    return Schema(Shape({}, lambda: Inside(others={"anyOf": schemas})))
