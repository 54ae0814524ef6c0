"""OpenAPI 3 and its predecessor Swagger 2.0, in JSON or YAML, whole or split over files."""

from apikin_core.catalog.api_header import only_tree, service_from_info
from apikin_core.catalog.document import Document
from apikin_core.catalog.format import Format
from apikin_core.catalog.formats.openapi.operations import SECTIONS, OperationReader
from apikin_core.catalog.reading import Reading
from apikin_core.catalog.references import Resolver
from apikin_core.catalog.values import (
    Node,
    as_list,
    as_mapping,
    as_name,
    as_text,
)
from apikin_core.errors import DescriptionError


def _is_openapi(tree: object) -> bool:
    """A version alone is not enough: package.json and settings files have such keys too."""
    node = as_mapping(tree)
    version = as_text(node.get("openapi") or node.get("swagger"))
    return version[:1].isdigit() and ("info" in node or "paths" in node)


def _recognises(document: Document) -> bool:
    return any(map(_is_openapi, document.trees))


def _read(document: Document, resolver: Resolver, reading: Reading) -> None:
    tree = only_tree(document)
    if not isinstance(tree.get("paths") or {}, dict):
        raise DescriptionError('"paths" must map each path to its operations')
    if document.path and _is_library(tree):
        return
    operations = OperationReader(document, resolver, defines=reading.defines).read()
    reading.parts.update(part.name for part in resolver.pulled_in if not _stands_alone(part))
    info, _ = resolver.follow(tree.get("info"), document)
    tags = [as_name(as_mapping(tag).get("name")) for tag in as_list(tree.get("tags"))]
    reading.add(service_from_info(document, "openapi", info, tags, operations))


def _is_library(tree: Node) -> bool:
    """Whether the file has only shared schemas, under a header that satisfies validators."""
    schemas = as_mapping(tree.get("components")).get("schemas") or tree.get("definitions")
    return bool(schemas) and not any(tree.get(section) for section in SECTIONS)


def _stands_alone(document: Document) -> bool:
    """Whether a file is an API in its own right, not a library of shared components."""
    try:
        return _is_openapi(document.tree) and any(map(document.tree.get, SECTIONS))
    except DescriptionError:
        return False


FORMAT = Format("OpenAPI", (".json", ".yaml", ".yml"), _recognises, _read)
