"""Walks JSON Schema lazily, to a bounded depth, for every format that embeds it."""

from dataclasses import dataclass, field
from itertools import islice

from apikin_core.catalog import limits
from apikin_core.catalog.document import Document
from apikin_core.catalog.markup import words
from apikin_core.catalog.model import Parameter
from apikin_core.catalog.references import Resolver
from apikin_core.catalog.values import Node, as_list, as_mapping, as_name, distinct

# Keywords whose schemas count as the schema itself: arrays, maps and unions are looked through.
_THROUGH = ("allOf", "oneOf", "anyOf", "items", "prefixItems", "additionalProperties")
_STRUCTURE = frozenset({"$ref", "properties", *_THROUGH})
_DEFINITIONS = ("schemas", "definitions", "$defs")


@dataclass(slots=True, eq=False)
class _Shape:
    """A schema with its references and combinations flattened, one level deep."""

    schema: Node  # keeps alive the object whose id() this is filed under
    type_name: str = ""
    description: object = None
    enum: object = None
    members: dict[str, tuple[object, Document]] = field(default_factory=dict)
    names: dict[int, tuple[str, ...]] = field(default_factory=dict)  # by depth


class JsonSchemaWalker:
    """Serves one description. Each schema is flattened once, however often it is used."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._shapes: dict[object, _Shape] = {}
        self._properties: dict[tuple[_Shape, str], tuple[Parameter, ...]] = {}
        self._words: dict[str, str] = {}

    def parameter(
        self, name: object, schema: object, base: Document, description: object = None
    ) -> Parameter:
        """The schema as one input or output. `base` is the file that holds it."""
        name = as_name(name)
        fields: tuple[str, ...] = ()
        enum = None
        if type(schema) is dict:
            description = description or schema.get("description")
            if _STRUCTURE.isdisjoint(schema):
                enum = schema.get("enum")
            else:
                shape = self._shape(schema, base)
                description, enum = description or shape.description, shape.enum
                fields = self._names(shape, limits.MAX_FIELD_DEPTH)
                if shape.type_name and shape.type_name.lower() == name.lower():
                    fields = fields[1:]
        if type(enum) is list and not fields[1:]:
            fields = distinct((*fields, *map(as_name, enum[: limits.MAX_ENUM_VALUES])))
        return Parameter(name, self._short(description), fields)

    def unwrap(
        self, schema: object, base: Document, *, hide: str = "", description: object = None
    ) -> tuple[Parameter, ...]:
        """A whole message as its properties, except those marked `hide` (such as "readOnly").

        A message with no properties is one parameter, if anything is said about it.
        """
        shape = self._shape(as_mapping(schema), base)
        if not shape.members:
            whole = self.parameter(shape.type_name or "body", schema, base, description)
            return (whole,) if shape.type_name or whole.description else ()
        found = self._properties.get((shape, hide))
        if found is None:
            found = self._properties[shape, hide] = tuple(
                self.parameter(name, member, document)
                for name, (member, document) in shape.members.items()
                if not (type(member) is dict and member.get(hide) is True)
            )
        return found

    def _short(self, description: object) -> str:
        if type(description) is not str:
            return ""
        text = self._words.get(description)
        if text is None:
            text = self._words[description] = words(description, limits.MAX_NAME_CHARS)
        return text

    def _shape(self, schema: Node, base: Document) -> _Shape:
        reference = schema.get("$ref")
        is_alias = type(reference) is str and len(schema) == 1
        key = (reference, base) if is_alias else id(schema)
        shape = self._shapes.get(key)
        if shape is None:
            shape = self._shapes[key] = self._flatten(schema, base)
        return shape

    def _flatten(self, schema: Node, base: Document) -> _Shape:
        shape = _Shape(schema)
        members = shape.members
        parts: list[tuple[object, Document]] = [(schema, base)]
        seen = set()
        for part, document in islice(parts, limits.MAX_SCHEMA_PARTS):  # grows as it is walked
            if type(part) is not dict or id(part) in seen:
                continue
            seen.add(id(part))
            shape.description = shape.description or part.get("description")
            shape.enum = shape.enum or part.get("enum")
            if type(properties := part.get("properties")) is dict:
                for name in islice(properties, limits.MAX_PARAMETERS - len(members)):
                    members.setdefault(name, (properties[name], document))
            if type(reference := part.get("$ref")) is str:
                shape.type_name = shape.type_name or _type_name(reference)
                parts.append(self._resolver.target(reference, document))
            for keyword in _THROUGH:
                if keyword in part:
                    inner = as_list(part[keyword])[: limits.MAX_SCHEMA_PARTS]
                    parts += [(each, document) for each in inner]
        return shape

    def _names(self, shape: _Shape, depth: int) -> tuple[str, ...]:
        """The type's name, then its properties' names, then what each of those holds."""
        found = shape.names.get(depth)
        if found is None:
            names = dict.fromkeys((shape.type_name, *map(as_name, shape.members)))
            if depth > 1:
                for member, document in shape.members.values():
                    if len(names) > limits.MAX_FIELDS:
                        break
                    if type(member) is dict and not _STRUCTURE.isdisjoint(member):
                        inner = self._names(self._shape(member, document), depth - 1)
                        names.update(dict.fromkeys(inner))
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
    return "" if name.startswith(("inline_", "Inline", "__")) else as_name(name)
