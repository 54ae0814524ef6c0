"""The schemas that together make up one JSON Schema: its bases, alternatives and conditions."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from apikin_core.catalog import limits
from apikin_core.catalog.document import Document
from apikin_core.catalog.references import Located, Resolver
from apikin_core.catalog.values import Node, as_list, as_mapping

# Keywords whose schemas count as the schema itself: arrays, maps and unions are looked through.
_ALWAYS = ("allOf", "items", "prefixItems", "additionalProperties")
_SOMETIMES = ("oneOf", "anyOf", "if", "then", "else")
_BY_NAME = ("dependentSchemas", "dependencies", "patternProperties")
_IN_ORDER = (*_ALWAYS, *_SOMETIMES, *_BY_NAME)
_THROUGH = frozenset(_IN_ORDER)
STRUCTURE = frozenset({"$ref", "properties", *_THROUGH})


class Member(NamedTuple):
    """A schema with the file that holds it, so that it can be combined with another file's."""

    schema: Any
    base: Document


def combined(first: tuple[Any, Document], second: tuple[Any, Document], keyword: str) -> Located:
    """One schema for a property that is named again. If `first` came from here, it is extended."""
    schema = first[0]
    parts = as_list(as_mapping(schema).get("allOf"))
    if not parts or type(parts[0]) is not Member:
        schema = {"allOf": [Member(*first)]}
    schema.setdefault(keyword, []).append(Member(*second))
    return schema, first[1]


def parts_of(
    schema: Node, base: Document, resolver: Resolver
) -> Iterator[tuple[Node, Document, bool]]:
    """Nearest first, each with its file and whether it always applies."""
    parts: list[tuple[Any, Document, bool]] = [(schema, base, True)]
    seen = set()
    for part, document, always in islice(parts, limits.MAX_SCHEMA_PARTS):  # the loop appends to it
        if type(part) is Member:
            part, document = part
        if type(part) is not dict or id(part) in seen:
            continue
        seen.add(id(part))
        yield part, document, always
        if type(reference := part.get("$ref")) is str:
            parts.append((*resolver.target(reference, document), always))
        if _THROUGH.isdisjoint(part):
            continue
        for keyword in _IN_ORDER:
            if (inner := part.get(keyword)) is None:
                continue
            listed = (
                inner.values() if keyword in _BY_NAME and type(inner) is dict else as_list(inner)
            )
            applies = always and keyword in _ALWAYS
            parts += [(each, document, applies) for each in islice(listed, limits.MAX_SCHEMA_PARTS)]


def bases_of(schema: object, base: Document, resolver: Resolver) -> Iterator[Node]:
    """The schema, and what it takes in through `$ref` and `allOf`, nearest first."""
    parts: list[tuple[Any, Document]] = [(schema, base)]
    for part, document in islice(parts, limits.MAX_SCHEMA_PARTS):  # the loop appends to it
        if type(part) is Member:
            part, document = part
        if type(part) is dict:
            yield part
            if type(reference := part.get("$ref")) is str:
                parts.append(resolver.target(reference, document))
            if "allOf" in part:
                listed = as_list(part["allOf"])[: limits.MAX_SCHEMA_PARTS]
                parts += [(each, document) for each in listed]
