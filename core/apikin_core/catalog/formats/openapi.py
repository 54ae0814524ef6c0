"""OpenAPI 3 and its predecessor Swagger 2.0, in JSON or YAML, whole or split over files."""

from collections.abc import Iterator
from pathlib import PurePath

from apikin_core.catalog import limits
from apikin_core.catalog.document import Document
from apikin_core.catalog.formats import Format
from apikin_core.catalog.json_schema import JsonSchemaWalker
from apikin_core.catalog.model import Operation, Parameter, Service
from apikin_core.catalog.reading import Reading
from apikin_core.catalog.references import Resolver
from apikin_core.catalog.values import (
    Node,
    as_list,
    as_mapping,
    as_name,
    as_text,
    as_words,
    attributes,
    distinct,
)
from apikin_core.errors import DescriptionError

_METHODS = frozenset({"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"})
_SECTIONS = ("paths", "x-ms-paths", "webhooks")

_Declared = dict[tuple[str, str], tuple[Parameter, ...]]  # by name and place, as OpenAPI has it


def _is_openapi(tree: object) -> bool:
    """A version alone is not enough: package.json and settings files have such keys too."""
    node = as_mapping(tree)
    version = as_text(node.get("openapi") or node.get("swagger"))
    return version[:1].isdigit() and ("info" in node or "paths" in node)


def _recognises(document: Document) -> bool:
    return any(map(_is_openapi, document.trees))


def _read(document: Document, resolver: Resolver, reading: Reading) -> None:
    if len(document.trees) > 1:
        raise DescriptionError("holds several YAML documents; give each a file of its own")
    tree = document.tree
    if not isinstance(tree.get("paths") or {}, dict):
        raise DescriptionError('"paths" must map each path to its operations')
    if document.path and _is_library(tree):
        return
    operations = _OperationReader(document, resolver).read()
    reading.parts.update(part.name for part in resolver.pulled_in if not _stands_alone(part))
    info, _ = resolver.follow(tree.get("info"), document)
    tags = [as_name(as_mapping(tag).get("name")) for tag in as_list(tree.get("tags"))]
    tags += [tag for operation in operations for tag in operation.tags]
    service = Service(
        id=document.name,
        name=as_name(info.get("title")) or PurePath(document.name).stem,
        summary=as_words(info.get("summary")),
        description=as_words(info.get("description"), limits.MAX_SERVICE_CHARS),
        tags=distinct(tags)[: limits.MAX_TAGS],
        attributes=attributes(
            format="openapi",
            provider=info.get("x-providerName") or as_mapping(info.get("contact")).get("name"),
            version=info.get("version"),
        ),
        operations=operations,
    )
    reading.add(service)


def _is_library(tree: Node) -> bool:
    """Shared schemas, under the header that validators ask for."""
    schemas = as_mapping(tree.get("components")).get("schemas") or tree.get("definitions")
    return bool(schemas) and not any(tree.get(section) for section in _SECTIONS)


def _stands_alone(document: Document) -> bool:
    """Whether a file is an API in its own right, not a library of shared components."""
    try:
        return _is_openapi(document.tree) and any(map(document.tree.get, _SECTIONS))
    except DescriptionError:
        return False


class _OperationReader:
    def __init__(self, document: Document, resolver: Resolver) -> None:
        self._document = document
        self._resolver = resolver
        self._walker = JsonSchemaWalker(resolver)
        self._shared: dict[tuple[str, Document], _Declared] = {}

    def read(self) -> tuple[Operation, ...]:
        operations: dict[str, Operation] = {}
        for path, item, base in self._path_items():
            inherited = self._declared(item, base)
            for method, value in _methods(item):
                node, home = self._resolver.follow(value, base)
                key = f"{method} {path}"
                operation = self._operation(key, method, node, home, inherited)
                operation.summary = operation.summary or as_words(item.get("summary"))
                if not operation.description and "description" in item:
                    operation.description = as_words(
                        item["description"], limits.MAX_OPERATION_CHARS
                    )
                if operations.setdefault(key, operation) is not operation:
                    self._resolver.warn(base, f"{key} is repeated; the first is kept")
        return tuple(operations.values())

    def _path_items(self) -> Iterator[tuple[str, Node, Document]]:
        for section in _SECTIONS:
            paths, base = self._resolver.follow(self._document.tree.get(section), self._document)
            for path, item in paths.items():
                if not path.startswith("x-"):
                    yield as_text(path), *self._resolver.follow(item, base)

    def _operation(
        self, key: str, method: str, node: Node, base: Document, inherited: _Declared
    ) -> Operation:
        declared = inherited | self._declared(node, base)
        inputs = [parameter for group in declared.values() for parameter in group]
        if "requestBody" in node:
            inputs += self._body(node["requestBody"], base, hide="readOnly")
        deprecated = as_text(node.get("deprecated", "")).lower() in ("true", "yes", "on")
        return Operation(
            id=f"{self._document.name}#{key}",
            name=as_name(node.get("operationId")) or key,
            summary=as_words(node.get("summary")),
            description=as_words(node.get("description"), limits.MAX_OPERATION_CHARS),
            tags=distinct(map(as_name, as_list(node.get("tags"))[: limits.MAX_TAGS])),
            inputs=tuple(inputs[: limits.MAX_PARAMETERS]),
            outputs=self._outputs(node, base),
            attributes={"method": (method,), "deprecated": ("true",) if deprecated else ("false",)},
        )

    def _declared(self, holder: Node, base: Document) -> _Declared:
        declared: _Declared = {}
        for entry in as_list(holder.get("parameters"))[: limits.MAX_PARAMETERS]:
            reference = as_mapping(entry).get("$ref")
            if type(reference) is str and len(entry) == 1:
                if (reference, base) not in self._shared:
                    self._shared[reference, base] = self._parameter(entry, base)
                declared |= self._shared[reference, base]
            else:
                declared |= self._parameter(entry, base)
        return declared

    def _parameter(self, entry: object, base: Document) -> _Declared:
        node, base = self._resolver.follow(entry, base)
        name, place = as_name(node.get("name")), as_name(node.get("in"))
        if not name:
            return {}
        if place == "body":  # Swagger 2.0
            return {(name, place): self._body(node, base, hide="readOnly")}
        schema, base = self._schema(node, base)
        # In Swagger 2.0 a parameter is its own schema.
        parameter = self._walker.parameter(name, schema or node, base, node.get("description"))
        return {(name, place): (parameter,)}

    def _outputs(self, operation: Node, base: Document) -> tuple[Parameter, ...]:
        responses, base = self._resolver.follow(operation.get("responses"), base)
        # `default` is mostly the error, unless it is all there is.
        codes = [code for code in responses if code[:1] == "2"]
        if not codes and "default" in responses:
            codes = ["default"]
        bodies = [self._body(responses[code], base, hide="writeOnly") for code in codes[:8]]
        if len(bodies) == 1:
            return bodies[0]
        by_name: dict[str, Parameter] = {}
        for parameter in (parameter for body in bodies for parameter in body):
            by_name.setdefault(parameter.name, parameter)
        return tuple(by_name.values())[: limits.MAX_PARAMETERS]

    def _body(self, value: object, base: Document, hide: str) -> tuple[Parameter, ...]:
        node, base = self._resolver.follow(value, base)
        schema, base = self._schema(node, base)
        if not schema:
            return ()
        # A response must have a description, so most say only "OK" or "Successful operation".
        description = node.get("description")
        if type(description) is not str or description.count(" ") < 2:
            description = None
        return self._walker.unwrap(schema, base, hide=hide, description=description)

    def _schema(self, holder: Node, base: Document) -> tuple[object, Document]:
        """The schema of a parameter, request or response: JSON's, where there is a choice."""
        if "schema" in holder:
            return holder["schema"], base
        found: tuple[object, Document] = None, base
        for media_type, value in as_mapping(holder.get("content")).items():
            media, home = self._resolver.follow(value, base)
            if schema := media.get("schema") or media.get("itemSchema"):
                if "json" in media_type:
                    return schema, home
                found = found if found[0] else (schema, home)
        return found


def _methods(item: Node) -> Iterator[tuple[str, Node]]:
    entries = [entry for entry in item.items() if entry[0].lower() in _METHODS]
    entries += as_mapping(item.get("additionalOperations")).items()  # 3.2
    return ((as_name(method).upper(), as_mapping(node)) for method, node in entries)


FORMAT = Format("OpenAPI", (".json", ".yaml", ".yml"), _recognises, _read)
