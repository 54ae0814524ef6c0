"""What OpenAPI and AsyncAPI say in the same way about an API as a whole."""

from collections.abc import Iterable
from pathlib import PurePath

from apikin_core.catalog import limits
from apikin_core.catalog.document import Document
from apikin_core.catalog.model import Operation, Service
from apikin_core.catalog.values import (
    Node,
    as_list,
    as_mapping,
    as_name,
    as_words,
    attributes,
    distinct,
)
from apikin_core.errors import DescriptionError


def only_tree(document: Document) -> Node:
    if len(document.trees) > 1:
        raise DescriptionError("holds several YAML documents; give each a file of its own")
    return as_mapping(document.tree)


def service_from_info(
    document: Document,
    format_: str,
    info: Node,
    tags: Iterable[str],
    operations: tuple[Operation, ...],
) -> Service:
    """The service that an Info Object describes. It takes its operations' tags after its own."""
    inherited = (tag for operation in operations for tag in operation.tags)
    categories = distinct(map(as_name, as_list(info.get("x-apisguru-categories"))))
    return Service(
        id=document.name,
        name=as_name(info.get("title")) or PurePath(document.name).stem,
        summary=as_words(info.get("summary")),
        description=as_words(info.get("description"), limits.MAX_SERVICE_CHARS),
        tags=distinct((*tags, *inherited))[: limits.MAX_TAGS],
        attributes=attributes(
            format=format_,
            provider=info.get("x-providerName"),  # not the contact, which is often "API Support"
            version=info.get("version"),
        )
        | ({"category": categories} if categories else {}),
        operations=operations,
    )
