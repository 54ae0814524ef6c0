import json

import pytest

from tests.catalog.mutations import check_mutations
from tests.catalog.support import names, only_service, read


def holding(field):
    """A schema whose `page` is defined under its own `$defs`."""
    page = {"properties": {field: {}, "next": {"$ref": "#/$defs/Page"}}}
    return {"properties": {"page": {"$ref": "#/$defs/Page"}}, "$defs": {"Page": page}}


TOOLS = [
    {
        "name": "find_notes",
        "description": "Finds **notes**.\n\nArgs:\n    text: What to look for",
        "annotations": {"readOnlyHint": True},
        "inputSchema": {"properties": {"anything": True, "text": {"type": ["string", "null"]}}},
        "outputSchema": holding("notes"),
    },
    {"name": "list_tags", "title": "List the tags", "input_schema": holding("cursor")},
    {"name": "sync", "annotations": {"title": "Sync now"}, "inputSchema": {"type": "object"}},
    {"name": "erase", "arguments": [{"name": "id", "type": "string", "desc": "Which note"}]},
    {"name": "ping"},
]


def tools_of(folder, tools):
    return only_service(folder, {"notes.json": json.dumps(tools)}).operations


@pytest.mark.parametrize(
    "listing",
    [TOOLS, {"tools": TOOLS}, {"jsonrpc": "2.0", "id": 1, "result": {"tools": TOOLS}}],
    ids=["array", "result", "envelope"],
)
def test_a_list_is_one_service_and_every_tool_is_kept(tmp_path, listing):
    service = only_service(tmp_path, {"notes.json": json.dumps(listing).encode("utf-8-sig")})
    assert (service.name, service.attributes) == ("notes", {"format": ("mcp",)})
    assert [each.id for each in service.operations] == [f"notes.json#{t['name']}" for t in TOOLS]


def test_a_tool_keeps_its_words_hints_and_parameters(tmp_path):
    find, tags, sync, erase, _ = tools_of(tmp_path, TOOLS)
    assert find.description == "Finds notes. Args: text: What to look for"
    assert [find.summary, tags.summary, sync.summary] == [
        "Finds notes.",
        "List the tags",
        "Sync now",
    ]
    assert find.attributes == {
        "deprecated": ("false",),
        "read_only": ("true",),
        "destructive": ("false",),
    }
    assert (names(find.inputs), sync.inputs) == (["anything", "text"], ())
    assert erase.inputs[0][:2] == ("id", "Which note")


def test_each_schema_has_its_own_definitions(tmp_path):
    find, tags, *_ = tools_of(tmp_path, TOOLS)
    assert find.outputs[0].fields == ("notes", "next")
    assert tags.inputs[0].fields == ("cursor", "next")


@pytest.mark.parametrize(
    ("description", "summary"),
    [
        ("\n    Adds a note\n    to a folder. Use it often.", "Adds a note to a folder."),
        ("Adds a note\r\n\r\nIt is kept", "Adds a note"),
        ("Adds a note\nReturns: its id", "Adds a note"),
        ("Adds a note Args: text", "Adds a note"),
        ("Adds a file, e.g. Word or v1.2. Slow.", "Adds a file, e.g. Word or v1.2."),
        ("メモを追加します。遅いです。", "メモを追加します。"),
    ],
)
def test_the_summary_is_the_first_sentence(tmp_path, description, summary):
    (tool,) = tools_of(tmp_path, [{"name": "a", "description": description, "arguments": []}])
    assert tool.summary == summary


def test_a_service_is_named_by_its_server_or_its_folder(tmp_path):
    info = {"serverInfo": {"name": "Jotter", "version": "2"}, "instructions": "Keeps notes"}
    files = {"a.json": json.dumps({"tools": TOOLS, **info}), "pad/tools.json": json.dumps(TOOLS)}
    jotter, pad = read(tmp_path, files).services
    assert (jotter.name, jotter.description, pad.name) == ("Jotter", "Keeps notes", "pad")
    assert jotter.attributes["version"] == ("2",)


def test_repeated_and_missing_names_are_reported(tmp_path):
    tools = [TOOLS[0], TOOLS[0], {"name": "find_notes"}, {"description": "Nameless"}]
    reading = read(tmp_path, {"a.json": json.dumps(tools)})
    ids = [operation.id for operation in reading.services[0].operations]
    assert ids == ["a.json#find_notes", "a.json#find_notes~2"]
    repeated, nameless = (warning.cause for warning in reading.warnings)
    assert "find_notes" in repeated
    assert "tool 4" in nameless


@pytest.mark.parametrize("text", ["[]", '{"tools": []}', '{"tools": [{"name": "gcc"}, "make"]}'])
def test_files_with_no_tools_are_passed_over(tmp_path, text):
    reading = read(tmp_path, {"a.json": text})
    assert reading.services == reading.errors == []


@pytest.mark.parametrize(
    ("hints", "read_only", "destructive"),
    [
        (None, "false", "true"),
        ({"readOnlyHint": False}, "false", "true"),
        ({"readOnlyHint": True, "destructiveHint": True}, "true", "false"),
        ({"destructiveHint": False}, "false", "false"),
        ({"read_only_hint": True}, "true", "false"),
        ({"readOnlyHint": "maybe", "destructiveHint": None}, "false", "true"),
    ],
)
def test_absent_hints_take_their_defaults(tmp_path, hints, read_only, destructive):
    (tool,) = tools_of(tmp_path, [{"name": "a", "input_schema": {}, "annotations": hints}])
    assert tool.attributes["read_only"] == (read_only,)
    assert tool.attributes["destructive"] == (destructive,)


def page(tools, cursor=None, server=None):
    meta = {"io.modelcontextprotocol/serverInfo": server}
    return {"jsonrpc": "2.0", "result": {"tools": tools, "nextCursor": cursor, "_meta": meta}}


def test_the_server_may_be_named_in_meta(tmp_path):
    saved = page(TOOLS, server={"name": "jot", "title": "Jotter", "description": "Notes"})
    service = only_service(tmp_path, {"a.json": json.dumps(saved)})
    assert (service.name, service.description) == ("Jotter", "Notes")


PAGES = [
    {"jsonrpc": "2.0", "result": {"serverInfo": {"name": "Jotter"}}},
    page(TOOLS[:2], "next"),
    page(TOOLS[2:]),
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps(PAGES)),
        ("a.json", json.dumps([each["result"] for each in PAGES])),
        ("a.json", "".join(json.dumps(each, indent=1) for each in PAGES)),
        ("a.jsonl", "\r\n".join(map(json.dumps, PAGES)).encode("utf-16")),
    ],
    ids=["array", "bare", "appended", "lines"],
)
def test_pages_in_one_file_are_one_service(tmp_path, name, text):
    service = only_service(tmp_path, {name: text})
    assert service.name == "Jotter"
    assert [each.definition.target for each in service.operations] == [t["name"] for t in TOOLS]


def test_missing_pages_are_reported(tmp_path):
    reading = read(tmp_path, {"a.json": json.dumps(PAGES[1])})
    assert len(reading.services[0].operations) == 2
    assert "pages of tools are missing" in reading.warnings[0].cause


def test_a_page_that_is_cut_short_fails_with_its_line(tmp_path):
    (error,) = read(tmp_path, {"a.json": "\n".join(map(json.dumps, PAGES))[:-9]}).errors
    assert (error.line, "cut short" in error.cause) == (3, True)


def test_pages_of_different_servers_are_refused(tmp_path):
    pages = [page(TOOLS, server={"name": name}) for name in "ab"]
    (error,) = read(tmp_path, {"a.json": json.dumps(pages)}).errors
    assert "several servers" in error.cause


def test_mutated_files_are_read_or_refused():
    check_mutations({"result": {"tools": TOOLS, "serverInfo": {"name": "Jotter"}}})
    check_mutations(PAGES, rounds=100)
