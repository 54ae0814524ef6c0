import json

import pytest

from apikin_core.catalog.files import read_description
from apikin_core.catalog.table import read_table
from apikin_core.errors import DescriptionError
from tests.catalog.support import names, read

CLEAN = 'name,continent,size,sights\n"Café, Ohio",NA,1234.5,fort|park\nOslo,EU,7,\n'
RECORDS = [
    {"name": "Café, Ohio", "continent": "NA", "size": 1234.5, "sights": ["fort", "park"]},
    {"name": "Oslo", "continent": "EU", "size": 7},
]
TABS = "name\tcontinent\tsize\tsights\r\nCafé, Ohio\tNA\t1234.5\tfort|park\r\nOslo\tEU\t7\r\n"
SAVED = {
    "clean.csv": CLEAN,
    "bom.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "title.csv": "Towns by name,,,\n,,,\n" + CLEAN.replace("name,c", "Name , C") + "\n,,\n",
    "trailing.csv": CLEAN.replace("\n", ",,\n"),
    "pages.csv": CLEAN.replace("Oslo", "name,continent,size,sights\nOslo"),
    "newline.csv": CLEAN.replace(", Ohio", ",\nOhio"),
    "grouped.csv": CLEAN.replace("1234.5", '"1,234.5"'),
    "twice.csv": CLEAN.replace("sights", "sights,Sights").replace("|", ","),
    "german.csv": "name;continent;size;sights\nCafé, Ohio;NA;1.234,5;fort | park\nOslo;EU;7\n",
    "declared.csv": "sep=^\n" + TABS.replace("\t", "^"),
    "tabs.tsv": TABS,
    "unicode.txt": TABS.encode("utf-16"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_however_saved_gives_the_services_of_the_json_array(tmp_path, name):
    reading = read(tmp_path / "table", {name: SAVED[name]})
    assert reading.errors == reading.warnings == []
    assert names(reading.services) == ["Café, Ohio", "Oslo"]
    assert reading.services == read(tmp_path / "array", {"a.json": json.dumps(RECORDS)}).services


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (["1.234", "1.234.567"], ["1234", "1234567"]),
        (["1,234", "0,5", "n/a"], ["1.234", "0.5", "n/a"]),
        (["1,234", "2.5"], ["1234", "2.5"]),
        (["1\u202f234,5", "−2", "1,5E+06"], ["1234.5", "-2", "1500000"]),
        (["1'234.50", "12,34,567", "007"], ["1234.50", "1234567", "007"]),
        (["1.100", "1.2.3"], ["1.100", "1.2.3"]),
        (["192.168.100.200"], ["192.168.100.200"]),
    ],
)
def test_numbers_come_out_plain(written, plain):
    text = "id;size\n" + "".join(f"{n};{value}\n" for n, value in enumerate(written))
    assert [s.attributes["size"][0] for s in read_description("a.csv", text.encode())] == plain


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"id;size\na;7\nb;1.234\n", "line 3: the number 1.234 is ambiguous; write 1234"),
        (b'id,size\na,"7\nb,8\n', "line 2: a quoted value"),
        (b"id,size\ncaf\xe9,7\n", "line 2: not UTF-8"),
        (b"id,id\na,b\n", "line 2: the columns named"),
    ],
)
def test_what_cannot_be_settled_is_named(content, message):
    with pytest.raises(DescriptionError, match=message):
        read_description("a.csv", content)


def test_bad_rows_are_listed_and_good_ones_kept(tmp_path):
    reading = read(tmp_path, {"a.csv": 'name,description\na,"x\ny"\n,z\nb,1,2\nc|d\n'})
    assert (names(reading.services), reading.lines) == (["a", "c|d"], [2, 6])
    assert [error.line for error in reading.errors] == [4, 5]


def test_rows_fit_the_header():
    table = read_table(b"Wishes\nProfile;Sport\n\n1\n2;golf\n", key_columns=["profile"])
    assert (table.header, table.rows) == (
        ["profile", "sport"],
        [(4, ["1", ""]), (5, ["2", "golf"])],
    )
    with pytest.raises(DescriptionError, match="line 2: 3 cells"):
        read_table(b"profile,sport\n1,a,b\n", key_columns=["profile"])


def test_other_tables_and_arrays_are_passed_over(tmp_path):
    files = {
        "fields.csv": b"field,type\nname,caf\xe9\n",
        "notes.txt": "NAME\nGive an id, name, or both.\n",
        "empty.json": "[]",
        "numbers.json": '[1, {"a": 2}]',
        "package.json": '{"name": "app"}',
    }
    reading = read(tmp_path, files)
    assert reading.services == reading.errors == []


def test_tools_are_not_records(tmp_path):
    tools = [{"name": "add", "inputSchema": {}}, {"name": "list"}]
    assert "add" not in names(read(tmp_path, {"a.json": json.dumps(tools)}).services)


def test_a_bad_entry_is_named_by_its_place(tmp_path):
    reading = read(tmp_path, {"a.json": '[{"Name": "a"}, {"size": 1}]'})
    assert names(reading.services) == ["a"]
    assert reading.errors[0].cause.startswith("entry 2: ")


@pytest.mark.parametrize("name", ["draft.json", ""])
def test_one_record_may_be_sent_alone(name):
    assert names(read_description(name, json.dumps(RECORDS[1], indent=2).encode())) == ["Oslo"]


def test_a_row_of_totals_is_left_out_only_if_it_adds_up(tmp_path):
    reading = read(tmp_path, {"a.csv": "```csv\nname,size\na,1\nb,2\nTotal,3\n```\n"})
    assert (names(reading.services), reading.warnings[0].line) == (["a", "b"], 5)
    assert names(read_description("a.csv", b"name,size\nShell,1\nTotal,3")) == ["Shell", "Total"]
