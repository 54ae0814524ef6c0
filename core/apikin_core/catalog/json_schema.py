"""Walks JSON Schema lazily, to a bounded depth, for every format that embeds it."""

from dataclasses import dataclass, field
from functools import cache
from itertools import islice, repeat
from urllib.parse import unquote

from apikin_core.catalog import limits
from apikin_core.catalog.document import Document
from apikin_core.catalog.model import Parameter
from apikin_core.catalog.references import Resolver
from apikin_core.catalog.values import Node, as_list, as_mapping, as_name, as_words, distinct

# Keywords whose schemas count as the schema itself: arrays, maps and unions are looked through.
_THROUGH = ("allOf", "oneOf", "anyOf", "items", "prefixItems", "additionalProperties")
_THROUGH_SET = frozenset(_THROUGH)
_STRUCTURE = frozenset({"$ref", "properties", *_THROUGH})
_DEFINITIONS = ("schemas", "definitions", "$defs")
_PRIMITIVES = frozenset({"String", "Boolean", "Integer", "Long", "Double", "Float", "Timestamp"})


@dataclass(slots=True, eq=False)
class _Shape:
    """A schema with its references and combinations flattened, one level deep."""

    schema: Node  # kept alive, since its id() is the cache key
    base: Document
    type_name: str = ""
    description: object = None
    enum: object = None
    members: dict[str, tuple[object, Document]] = field(default_factory=dict)
    names: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by depth


class JsonSchemaWalker:
    """Use one for each description. Each schema is flattened once, however often it is used."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._shapes: dict[object, _Shape] = {}
        self._properties: dict[tuple[_Shape, str, bool], tuple[Parameter, ...]] = {}
        # Names and descriptions repeat, and a cache hit is far cheaper than cleaning them again.
        self._name = cache(as_name)
        self._words = cache(as_words)

    def parameter(
        self,
        name: object,
        schema: object,
        base: Document,
        description: object = None,
        *,
        required: bool = False,
    ) -> Parameter:
        """The schema as one input or output. `base` is the file that holds it."""
        name = self._name(name) if type(name) is str else as_name(name)
        fields: tuple[str, ...] = ()
        enum = None
        if type(schema) is dict:
            description = description or schema.get("description")
            enum = schema.get("enum")
            if not _STRUCTURE.isdisjoint(schema):
                shape = self._shape(schema, base)
                description, enum = description or shape.description, enum or shape.enum
                fields = self._names(shape, limits.MAX_FIELD_DEPTH)
                if shape.type_name and shape.type_name.lower() == name.lower():
                    fields = fields[1:]
        if type(enum) is list and not fields[1:]:
            fields = distinct((*fields, *map(as_name, enum[: limits.MAX_ENUM_VALUES])))
        words = self._words(description) if type(description) is str else ""
        return Parameter(name, words, fields, (), required)

    def unwrap(
        self,
        schema: object,
        base: Document,
        *,
        hide: str = "",
        description: object = None,
        is_input: bool = False,
        required: bool = False,
    ) -> tuple[Parameter, ...]:
        """A whole message as its properties, except those marked `hide` (such as "readOnly").

        A message with no properties is one parameter, if anything is said about it. That one
        is `required` if the message is.
        """
        shape = self._shape(as_mapping(schema), base)
        if not shape.members:
            name = shape.type_name or "body"
            whole = self.parameter(name, schema, base, description, required=required)
            return (whole,) if shape.type_name or whole.description else ()
        found = self._properties.get((shape, hide, is_input))
        if found is None:
            needed = self._required(shape.schema, shape.base) if is_input else set()
            found = self._properties[shape, hide, is_input] = tuple(
                self.parameter(name, member, document, required=name in needed)
                for name, (member, document) in shape.members.items()
                if not (type(member) is dict and member.get(hide) is True)
            )
        return found

    def _required(self, schema: Node, base: Document) -> set[str]:
        """The properties that must be there, whichever alternative is taken."""
        names: set[str] = set()
        parts: list[tuple[object, Document]] = [(schema, base)]
        for part, document in islice(parts, limits.MAX_SCHEMA_PARTS):  # the loop appends to it
            node = as_mapping(part)
            listed = as_list(node.get("required"))[: 4 * limits.MAX_PARAMETERS]
            names.update(name for name in listed if type(name) is str)
            if type(reference := node.get("$ref")) is str:
                parts.append(self._resolver.target(reference, document))
            bases = as_list(node.get("allOf"))[: limits.MAX_SCHEMA_PARTS]
            parts += [(each, document) for each in bases]
        return names

    def _shape(self, schema: Node, base: Document) -> _Shape:
        reference = schema.get("$ref")
        if reference is None and type(items := schema.get("items")) is dict and len(items) == 1:
            reference = items.get("$ref")
        # A named schema, or a list of it, has one shape whatever is said beside the reference.
        is_alias = type(reference) is str and (
            len(schema) == 1 or len(_STRUCTURE.intersection(schema)) == 1
        )
        key = (reference, base) if is_alias else id(schema)
        shape = self._shapes.get(key)
        if shape is None:
            if is_alias:
                shape = self._flatten({"$ref": reference}, base)
            else:
                shape = self._annotated(schema, base) or self._flatten(schema, base)
            self._shapes[key] = shape
        return shape

    def _annotated(self, schema: Node, base: Document) -> _Shape | None:
        """`allOf: [{$ref}, {description}]`, OpenAPI 3.0's way to comment on a reference."""
        parts = schema.get("allOf")
        if type(parts) is not list or len(parts) != 2 or len(schema) != 1:
            return None
        alias, note = parts
        if type(alias) is not dict or len(alias) != 1 or "$ref" not in alias:
            return None
        if type(note) is not dict or not _STRUCTURE.isdisjoint(note):
            return None
        named = self._shape(alias, base)
        description = note.get("description") or named.description
        enum = note.get("enum") or named.enum
        return _Shape(schema, base, named.type_name, description, enum, named.members, named.names)

    def _flatten(self, schema: Node, base: Document) -> _Shape:
        shape = _Shape(schema, base)
        members = shape.members
        parts: list[tuple[object, Document]] = [(schema, base)]
        seen = set()
        for part, document in islice(parts, limits.MAX_SCHEMA_PARTS):  # the loop appends to it
            if type(part) is not dict or id(part) in seen:
                continue
            seen.add(id(part))
            shape.description = shape.description or part.get("description")
            shape.enum = shape.enum or part.get("enum")
            if type(properties := part.get("properties")) is dict:
                located = zip(properties, zip(properties.values(), repeat(document)), strict=True)
                kept = dict(islice(located, limits.MAX_PARAMETERS - len(members)))
                members = members | kept | members if members else kept  # the first one stays
            if type(reference := part.get("$ref")) is str:
                shape.type_name = shape.type_name or _type_name(reference)
                parts.append(self._resolver.target(reference, document))
            if _THROUGH_SET.isdisjoint(part):
                continue
            for keyword in _THROUGH:
                if keyword in part:
                    inner = as_list(part[keyword])[: limits.MAX_SCHEMA_PARTS]
                    parts += [(each, document) for each in inner]
        shape.members = members
        return shape

    def _names(self, shape: _Shape, depth: int) -> tuple[str, ...]:
        """The type's name, then its properties' names, then what each of those holds."""
        found = shape.names.get(depth)
        if found is None:
            names = dict.fromkeys((shape.type_name, *map(self._name, shape.members)))
            if depth > 1:
                for member, document in shape.members.values():
                    if len(names) > limits.MAX_FIELDS:
                        break
                    if type(member) is dict and not _STRUCTURE.isdisjoint(member):
                        for name in self._names(self._shape(member, document), depth - 1):
                            names[name] = None
            names.pop("", None)
            found = shape.names[depth] = tuple(islice(names, limits.MAX_FIELDS))
        return found


def _type_name(reference: str) -> str:
    """`Pet` from `#/components/schemas/Pet` or `Pet.yaml`; nothing from a pointer into a schema."""
    location, _, pointer = reference.partition("#")
    parent, _, name = pointer.rpartition("/")
    if not name:
        name = location.rpartition("/")[2].partition(".")[0]
    elif parent and not parent.endswith(_DEFINITIONS):
        return ""
    # What generators call a schema that its author left unnamed.
    is_generated = name in _PRIMITIVES or name.startswith(("inline_", "Inline", "__"))
    return "" if is_generated else as_name(unquote(name) if "%" in name else name)
