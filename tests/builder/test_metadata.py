"""`--metadata`, usage in an array, and the account of what was passed over."""

import json
import random

import pytest
from click.testing import CliRunner

import apikin
from apikin.cli.info import info
from apikin_builder.read.metadata import read_metadata
from apikin_builder.read.usage import read_usage
from apikin_core.errors import BuildError
from tests.builder.test_backstage import RECEIPTS, read
from tests.catalog.support import PETS_YAML, write

APIS = {"pay/mail.json": RECEIPTS, "pay/v2/mail.json": RECEIPTS, "pets.yaml": PETS_YAML}
ROWS = [
    {"id": "pay/mail.json", "owner": "post"},
    {"id": "pay/*", "owner": "payments", "tags": "money"},
    {"id": "*#PUT *", "owner": "vets"},
    {"id": "gone.yaml", "owner": "nobody"},
]
TABLE = "ID,Owner,Tags\n" + "".join(",".join(row.values()) + "\n" for row in ROWS)
FILES = {
    "m.csv": TABLE,
    "m.txt": ("Owners\n\n" + TABLE).replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "m.jsonl": "\n".join(map(json.dumps, ROWS)),
    "m.json": json.dumps(ROWS, indent=1).encode("utf-8-sig"),
    "m.yaml": "pay/mail.json: {owner: post}\npay/: {owner: payments, tags: [money]}\n"
    "'*#PUT *': {owner: vets}\ngone.yaml: {owner: nobody}\n",
}


@pytest.mark.parametrize("name", FILES)
def test_rows_give_attributes_that_operations_inherit(tmp_path, name):
    write(tmp_path, APIS | {name: FILES[name]})
    items, omissions, _ = read(tmp_path, metadata=tmp_path / name)
    assert {id_: "".join(item.attributes.get("owner", ())) for id_, item in items.items()} == {
        "pay/mail.json": "post",
        "pay/mail.json#POST /receipts": "post",
        "pay/v2/mail.json": "payments",
        "pay/v2/mail.json#POST /receipts": "payments",
        "pets.yaml": "",
        "pets.yaml#GET /pets/{id}": "",
        "pets.yaml#PUT /pets/{id}": "vets",
    }
    operation = items["pay/mail.json#POST /receipts"]
    assert (operation.tags, operation.attributes["format"]) == (("money",), ("openapi",))
    (warning,) = omissions.warnings
    assert "'gone.yaml' matches no id" in warning.cause
    assert [str(each) for each in omissions.passed_over] == [f"{name}: read as --metadata"]


@pytest.mark.parametrize("content", ["", "team,cost\na,1\n", "[1]", "{", "id,owner\n"])
@pytest.mark.parametrize("name", ["m.csv", "m.json"])
def test_a_file_with_no_rows_is_refused(tmp_path, name, content):
    with pytest.raises(BuildError, match="the metadata file"):
        read_metadata(write(tmp_path, {name: content}) / name)


@pytest.mark.parametrize("name", ["m.csv", "m.jsonl", "m.yaml"])
def test_damaged_metadata_is_read_or_refused(tmp_path, name):
    rng = random.Random(0)
    for _ in range(100):
        text = list(FILES[name])
        for _ in range(3):
            text[rng.randrange(len(text))] = rng.choice('[]{}*?!-\\",:\n\0&')
        try:
            read_metadata(write(tmp_path, {name: "".join(text)}) / name)
        except BuildError as error:
            assert name in str(error)


def test_usage_may_be_an_array(tmp_path):
    entries = [{"ids": ["a", "b"], "text": "both"}, {"text": "none"}]
    write(tmp_path, {"u.json": json.dumps(entries, indent=1).encode("utf-16"), "cut.json": "[{"})
    (use,), (error,) = read_usage(tmp_path / "u.json")
    assert (use.ids, use.text, error.cause[:8]) == (["a", "b"], "both", "entry 2:")
    with pytest.raises(BuildError, match="cut short"):
        read_usage(tmp_path / "cut.json")


POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"


@pytest.mark.parametrize(
    ("name", "content", "cause", "is_warned"),
    [
        ("openapi.yaml", " \n", "empty", True),
        ("catalog-info.yaml", "", "empty", True),
        ("i.yaml", "apiVersion: backstage.io/v1alpha1\nkind: API.", "no service", True),
        ("values.yaml", "", "empty", False),
        ("big.json", POINTER, "Git LFS", True),
        ("big.wsdl", POINTER, "Git LFS", True),
        ("sales.csv", "month,sum\n1,2\n", '"name" column', True),
        ("swagger.json", '{"message": "Not found"}', "not a description", True),
        ("package.json", '{"name": "site"}', "not a description", False),
        ("info.yaml", "apiVersion: backstage.io/v1alpha1\nkind: a: b", "line 2", True),
        ("chart.yaml", "{{- if .On }}\na: b", "does not parse", False),
        ("types.proto", "message M {}", "describes no service", False),
        ("shop.raml", "#%RAML 1.0", "suffix", True),
        ("README.md", "# APIs", "suffix", False),
        (".env", "", "hidden", False),
    ],
    ids=range(15),
)
def test_each_file_that_is_passed_over_has_a_reason(tmp_path, name, content, cause, is_warned):
    omissions = read(write(tmp_path, {name: content, "pets.yaml": PETS_YAML}))[1]
    (file,) = omissions.passed_over
    assert file.path == name and cause in file.cause
    assert [warning.path for warning in omissions.warnings] == [name] * is_warned


def test_a_catalogue_folder_with_no_description_is_named(tmp_path):
    write(tmp_path, {"a/pets.yaml": PETS_YAML, "c/openapi.yaml": ""})
    (tmp_path / "b").mkdir()
    assert [w.path for w in read([tmp_path / "a", tmp_path / "b"])[1].warnings] == ["b"]
    with pytest.raises(BuildError, match=r"openapi\.yaml: passed over: empty"):
        read(tmp_path / "c")


def test_python_takes_metadata_and_info_lists_what_was_passed_over(tmp_path):
    write(tmp_path, APIS | {"m.csv": TABLE, "notes.md": ""})
    index = apikin.build(tmp_path, tmp_path / ".i", metadata=tmp_path / "m.csv", encoder="none")
    assert index.settings["metadata"] == "m.csv"
    shown = CliRunner().invoke(info, ["--index", str(tmp_path / ".i")]).output
    assert "notes.md: no format has its suffix" in shown
