import json
import re

import pytest
from click.testing import CliRunner
from hypothesis import given, strategies

import apikin
from apikin.cli import main
from apikin.v1 import recommender_pb2 as pb
from apikin_core.definitions.names import name_hash, tool_name
from tests.catalog.support import PETS_YAML, write

PET = "pets.yaml#PUT /pets/{id}"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("tools"), {"pets.yaml": PETS_YAML})
    apikin.build([folder / "pets.yaml"], index=folder / "index", encoder="none")
    return folder / "index"


@given(strategies.text(min_size=1) | strategies.from_regex(r"[a-z/]{0,90}#[A-Z/]{0,90}"))
def test_every_name_is_legal(item_id):
    name = tool_name(item_id)
    assert re.fullmatch(r"[a-zA-Z][a-zA-Z0-9_]{0,63}", name)
    assert name_hash(name) not in (None, name_hash(tool_name(f"{item_id}/")))


def test_names_never_change():
    assert (
        tool_name("chirpwire-messages.json#POST /sms") == "chirpwire_messages_POST_sms_gfuyacfrbfck"
    )


def test_results_have_definitions_only_if_asked(path):
    with apikin.open(path) as index:
        for query in {"text": "pet", "level": "operation"}, {"ids": [PET]}:
            assert not index.recommend(**query).results[0].HasField("definition")
            result = index.recommend(**query, definitions=True).results[0]
            assert result.definition == index.get(result.id).definition != pb.Definition()


def test_a_tool_name_leads_back_to_the_item(path):
    with apikin.open(path) as index:
        name = apikin.as_tool(index.get(PET), "openai")["function"]["name"]
        assert index.get(name).id == PET
        with pytest.raises(apikin.NotFound):
            index.get(f"x{name}")
        with pytest.raises(apikin.InvalidArgument, match="one of its operations"):
            apikin.as_tool(index.get("pets.yaml"), "mcp")
    printed = CliRunner().invoke(main, ["get", name, "--as", "mcp", "--index", str(path)])
    assert json.loads(printed.stdout)["inputSchema"]["required"] == ["id"]


def test_vendors_get_what_they_accept():
    choice = {"properties": {"$top": {"type": "array"}, "top": {}}}
    schema = {"type": "object", "required": ["$top"], "oneOf": [choice]}
    item = pb.Item(name="a", definition=pb.Definition(input_schema=json.dumps(schema)))
    assert apikin.as_tool(item, "mcp")["inputSchema"] == schema
    openai = apikin.as_tool(item, "openai")["function"]["parameters"]
    assert "oneOf" not in openai and openai["properties"]["$top"]["items"] == {}
    anthropic = apikin.as_tool(item, "anthropic")["input_schema"]
    assert (list(anthropic["properties"]), anthropic["required"]) == (["top_2", "top"], ["top_2"])
    assert apikin.tool_arguments(item, {"top_2": [], "top": 1}) == {"$top": [], "top": 1}


def test_an_operation_of_an_old_index_asks_for_a_rebuild():
    with pytest.raises(apikin.FailedPrecondition, match="rebuild"):
        apikin.as_tool(pb.Item(id=PET, level=pb.LEVEL_OPERATION), "mcp")
