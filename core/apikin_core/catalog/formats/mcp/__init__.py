"""The tools of one MCP server: a `tools/list` result, bare or in JSON-RPC, or an array of tools."""

import re
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from apikin_core.catalog import limits
from apikin_core.catalog.defining.definer import Definer
from apikin_core.catalog.document import Document
from apikin_core.catalog.format import Format
from apikin_core.catalog.formats.mcp.definitions import ToolDefiner, is_required, typed_json
from apikin_core.catalog.json_schema import JsonSchemaWalker
from apikin_core.catalog.model import Operation, Parameter, Service
from apikin_core.catalog.reading import Problem, Reading
from apikin_core.catalog.references import Resolver
from apikin_core.catalog.values import (
    Node,
    as_list,
    as_mapping,
    as_name,
    as_words,
    attributes,
    is_true,
)

_INPUT_KEYS = frozenset({"inputSchema", "input_schema", "arguments"})
_FILE_NAMES_THAT_SAY_NOTHING = ("tools", "tools-list", "tools_list", "mcp")
_MAX_SUMMARY_CHARS = 160

# A blank line, a list, a heading, or a docstring's section ends the opening paragraph.
_PARAGRAPH_END = re.compile(
    r"\n[ \t]*+(?:\r?\n|[-*#]|\d+\. |[A-Z][\w ]{0,24}:|:param)"
    r"|\s(?:Args|Arguments|Parameters|Returns|Examples?):"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\.[a-z]\.)(?<!\bvs\.) (?![a-z])|(?<=。)")


def _listing(tree: object) -> Node:
    """The object that holds `tools`."""
    if type(tree) is list:
        return {"tools": tree}
    return as_mapping(as_mapping(tree).get("result", tree))


def _recognises(document: Document) -> bool:
    if document.opening not in ("{", "["):
        return False
    listing = _listing(document.tree)
    tools = listing.get("tools")
    if type(tools) is not list:
        return False
    named = [tool for tool in tools if "name" in as_mapping(tool)]
    if any(not _INPUT_KEYS.isdisjoint(tool) for tool in named):
        return True
    # With no schemas an array is records, and `tools` may be any program's settings.
    return type(document.tree) is dict and any("description" in tool for tool in named)


def _read(document: Document, resolver: Resolver, reading: Reading) -> None:
    listing = _listing(document.tree)
    reader = _ToolReader(document, resolver)
    definer = None
    if reading.defines:
        definer = ToolDefiner(
            document, _listing(typed_json(document))["tools"], Definer(document, resolver)
        )
    operations: dict[str, Operation] = {}
    repeats: dict[str, int] = {}
    for number, entry in enumerate(listing["tools"], 1):
        operation = reader.read(as_mapping(entry))
        if not operation.name:
            cause = f'tool {number} has no "name", and is left out'
            reading.warnings.append(Problem(document.name, None, cause))
            continue
        operation.definition = definer.define(number - 1) if definer else None
        first = operation.id
        while operations.setdefault(operation.id, operation) != operation:
            repeats[first] = repeats.get(first, 1) + 1
            operation = replace(operation, id=f"{first}~{repeats[first]}")
        if operation.id != first:
            resolver.warn(document, f"{operation.name} names several tools; later ids end in ~N")
    reading.add(_service(document, listing, tuple(operations.values())))


def _service(document: Document, listing: Node, operations: tuple[Operation, ...]) -> Service:
    # What `initialize` answers may be saved beside the tools; a manifest has it at the top.
    server = as_mapping(listing.get("serverInfo") or as_mapping(document.tree).get("serverInfo"))
    server = server or listing
    texts = (server.get("description"), listing.get("instructions"))
    description = "\n".join(text for text in texts if type(text) is str)
    return Service(
        id=document.name,
        name=as_name(server.get("title") or server.get("name")) or _name_from_path(document.name),
        description=as_words(description, limits.MAX_SERVICE_CHARS),
        attributes=attributes(
            format="mcp",
            provider=as_mapping(server.get("author")).get("name"),
            version=server.get("version"),
        ),
        operations=operations,
    )


def _name_from_path(name: str) -> str:
    """Registries keep each server's list as `SERVER/tools.json`."""
    path = PurePath(name)
    return (path.stem.lower() in _FILE_NAMES_THAT_SAY_NOTHING and path.parent.name) or path.stem


class _ToolReader:
    def __init__(self, document: Document, resolver: Resolver) -> None:
        self._document = document
        self._resolver = resolver

    def read(self, tool: Node) -> Operation:
        name = as_name(tool.get("name"))
        hints = as_mapping(tool.get("annotations"))
        text = tool.get("description")
        inputs = self._properties(tool.get("inputSchema") or tool.get("input_schema"), True)
        return Operation(
            id=f"{self._document.name}#{name}",
            name=name,
            summary=as_words(tool.get("title") or hints.get("title")) or _first_sentence(text),
            description=as_words(text, limits.MAX_OPERATION_CHARS),
            inputs=inputs or self._arguments(tool.get("arguments")),
            outputs=self._properties(tool.get("outputSchema") or tool.get("output_schema")),
            attributes=attributes(
                deprecated=is_true(tool.get("deprecated")),
                read_only=hints.get("readOnlyHint"),
                destructive=hints.get("destructiveHint"),
            ),
        )

    def _properties(self, schema: object, is_input: bool = False) -> tuple[Parameter, ...]:
        # Each schema is a document of its own: `#/$defs/Page` starts from it, not from the file.
        root = self._document.embedded(schema)
        return JsonSchemaWalker(self._resolver).unwrap(schema, root, is_input=is_input)

    def _arguments(self, arguments: Any) -> tuple[Parameter, ...]:
        """The list that Docker's registry keeps in place of a schema."""
        if type(arguments) is dict:
            is_schema = "properties" in arguments or arguments.get("type") == "object"
            return self._properties(arguments if is_schema else {"properties": arguments}, True)
        walker = JsonSchemaWalker(self._resolver)
        return tuple(
            walker.parameter(
                name,
                entry,
                self._document,
                as_mapping(entry).get("desc"),
                required=is_required(as_mapping(entry)),
            )
            for entry in as_list(arguments)[: limits.MAX_PARAMETERS]
            if (name := as_name(as_mapping(entry).get("name", entry)))
        )


def _first_sentence(description: object) -> str:
    if type(description) is not str:
        return ""
    opening = description[: limits.MAX_OPERATION_CHARS].strip()
    paragraph = as_words(_PARAGRAPH_END.split(opening, maxsplit=1)[0])
    return as_words(_SENTENCE_END.split(paragraph, maxsplit=1)[0], _MAX_SUMMARY_CHARS)


FORMAT = Format("MCP tool list", (".json",), _recognises, _read)
