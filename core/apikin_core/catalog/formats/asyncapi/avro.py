"""Restates Avro schemas as JSON Schema, as far as the walker looks: names, nesting and docs."""

from apikin_core.catalog.document import Document
from apikin_core.catalog.references import Resolver
from apikin_core.catalog.values import Node, as_list, as_mapping, as_name


class AvroTranslator:
    """Use one for each description. Each Avro node is translated once, so recursive types end."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._schemas: dict[int, tuple[object, Node]] = {}  # by the id() of the node kept there
        self._pending: list[tuple[object, Document, Node]] = []
        self._named: dict[str, Node] = {}

    def translate(self, avro: object, base: Document) -> Node:
        self._named = {}
        schema = self._schema(avro, base)
        while self._pending:
            self._fill(*self._pending.pop())
        return schema

    def _schema(self, avro: object, base: Document) -> Node:
        """A mapping that is filled in later. That of a primitive type stays empty."""
        if type(avro) is str:
            return self._named.setdefault(avro.rpartition(".")[2], {})
        if id(avro) not in self._schemas:
            schema: Node = {}
            self._schemas[id(avro)] = avro, schema
            self._pending.append((avro, base, schema))
        return self._schemas[id(avro)][1]

    def _fill(self, avro: object, base: Document, schema: Node) -> None:
        if type(avro) is list:  # a union
            schema["anyOf"] = [self._schema(each, base) for each in avro]
            return
        node = as_mapping(avro)
        if type(reference := node.get("$ref")) is str:
            schema["allOf"] = [self._schema(*self._resolver.target(reference, base))]
            return
        schema["description"] = node.get("doc")
        schema["enum"] = node.get("symbols")
        schema["allOf"] = [
            self._schema(node[key], base) for key in ("type", "items", "values") if key in node
        ]
        schema["properties"] = {
            as_name(field["name"]): self._schema(field, base)
            for field in as_list(node.get("fields"))
            if "name" in as_mapping(field)
        }
        if node.get("type") in ("record", "error", "enum"):
            self._schema(as_name(node.get("name")), base)["allOf"] = [schema]
