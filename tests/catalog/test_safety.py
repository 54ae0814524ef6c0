import json
import random
import re

import pytest

from apikin_core.catalog import limits
from apikin_core.catalog.files import read_description
from apikin_core.errors import DescriptionError
from tests.catalog.support import (
    PETS_YAML,
    PORT_TYPE,
    RECORDS,
    SHOP_WSDL,
    names,
    openapi,
    read,
    returning,
    write,
    wsdl,
)

SECRET = '{"properties": {"secret": {}}}'


@pytest.mark.parametrize(
    "target", ["../out/s.json", "link.json", "door/s.json", "{out}/s.json", "file://{out}/s.json"]
)
def test_references_stay_inside_the_catalogue(tmp_path, target):
    out = write(tmp_path / "out", {"s.json": SECRET, "api.yaml": PETS_YAML})
    folder = tmp_path / "in"
    folder.mkdir()
    (folder / "link.json").symlink_to(out / "s.json")
    (folder / "door").symlink_to(out)
    reading = read(folder, {"a.json": openapi(returning({"$ref": target.format(out=out)}))})
    assert names(reading.services) == ["T"]
    assert "secret" not in repr(reading.services)
    assert [warning.path for warning in reading.warnings] == ["a.json", "door", "link.json"]


def test_a_sent_description_opens_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"s.json": SECRET}))
    (service,) = read_description("a.json", openapi(returning({"$ref": "s.json"})).encode())
    assert "secret" not in repr(service)


def test_only_internal_entities_are_expanded(tmp_path):
    body = wsdl('<service name="S"><documentation>&e;</documentation></service>')
    (service,) = read_description("", f'<!DOCTYPE d [<!ENTITY e "inner">]>{body}'.encode())
    assert service.description == "inner"
    uri = (write(tmp_path, {"s.txt": "secret"}) / "s.txt").as_uri()
    with pytest.raises(DescriptionError, match="Entity 'e'"):
        read_description("", f'<!DOCTYPE d [<!ENTITY e SYSTEM "{uri}">]>{body}'.encode())


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
WIDE = {f"x-{n}": {} for n in range(3000)}


def fanning_out(item):
    return openapi({f"/{n}": {"$ref": "#/item"} for n in range(3000)}, item=item)


PAST_A_LIMIT = {
    "deep.json": ("[" * 200_000, "limit of 256 levels"),
    "deep.yaml": ("a: " + "[" * 200_000, "limit of 256 levels"),
    "deep.wsdl": ("<a>" * 200_000, "limit of 256 levels"),
    "deep.jsonl": ('{"id": 1, "a": ' + "[" * 300 + "]" * 300 + "}", "limit of 256 levels"),
    "paths.json": (fanning_out({"additionalOperations": WIDE}), "limit of 200,000 operations"),
    "keys.json": (fanning_out(WIDE), "limit of 5,000,000 keys"),
    "aliases.yaml": (ALIASES, "limit of 5,000,000 values"),
    "entities.wsdl": (
        f'<!DOCTYPE d [<!ENTITY e0 "ha">{ENTITIES}]><d>&e10;</d>',
        "entity expansion",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_by_name(tmp_path, name):
    content, limit = PAST_A_LIMIT[name]
    (error,) = read(tmp_path, {name: content}).errors
    assert limit in error.cause


@pytest.mark.parametrize(
    ("name", "opening", "closing"),
    [("a.json", "[", "]"), ("a.yaml", "- ", ""), ("a.xml", "<a>", "</a>")],
)
def test_the_nesting_limit_is_the_same_in_every_syntax(tmp_path, name, opening, closing):
    for depth, errors in ((limits.MAX_NESTING, 0), (limits.MAX_NESTING + 1, 1)):
        assert len(read(tmp_path, {name: f"{opening * depth}1{closing * depth}"}).errors) == errors


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "a.json").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    assert "limit of 128 MiB" in read(tmp_path, {}).errors[0].cause


def test_services_cannot_multiply_operations_without_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_OPERATIONS", 2)
    text = wsdl(PORT_TYPE, *(f'<service name="S{n}"/>' for n in range(3)))
    with pytest.raises(DescriptionError, match="limit of 2 operations"):
        read_description("", text.encode())


WSDL_2 = """<description xmlns="http://www.w3.org/ns/wsdl"><types><element name="E"/></types>
<interface name="A" extends="B"/><service name="S" interface="A"/><service name="T"/>
<interface name="B"><operation name="get"><input element="E"/></operation></interface>
</description>"""
SWAGGER = """{"swagger": "2.0", "paths": {"/a": {"post": {"parameters": [
{"name": "b", "in": "body", "schema": {"allOf": [{"$ref": "#/d"}, {"description": "D"}]}}],
"responses": {"200": {"schema": {"items": {"$ref": "#/d"}}}}}}}, "d": {"enum": ["x"]}}"""
ODD = [
    "null",
    "true",
    "[]",
    "{}",
    '""',
    "[[1]]",
    '{"a": {}}',
    '{"$ref": "#"}',
    '"\\ud800"',
    "*named",
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.wsdl", SHOP_WSDL),
        ("a.yaml", PETS_YAML),
        ("a.jsonl", RECORDS),
        ("a.json", openapi(returning({"allOf": [{"$ref": "#/d/0"}]}), d=[json.loads(SECRET)])),
        ("a.wsdl", WSDL_2),
        ("a.json", SWAGGER),
        ("a.json", f"[{RECORDS.strip().replace(chr(10), ',')}]"),
        ("a.csv", 'id;name;tags;price\n1;"Maps; roads";geo|map;1.234,5\n2;Rain;;7\n'),
    ],
    ids=["wsdl", "yaml", "jsonl", "json", "wsdl2", "swagger", "array", "csv"],
)
def test_mutated_files_are_read_or_refused(name, text):
    rng = random.Random(0)
    spans = [m.span() for m in re.finditer(r'"[^"]*"|\{[^{}]*\}|\[[^\[\]]*\]|[\w$]+', text)]
    spans += [m.span() for m in re.finditer(r"<[^<>]*/>|(?<=: ).*", text)]
    outcomes = set()
    for _ in range(1000):
        start, end = rng.choice(spans)
        piece = rng.choice([rng.choice(ODD), text[slice(*rng.choice(spans))], ""])
        try:
            services = read_description(name, (text[:start] + piece + text[end:]).encode())
            outcomes.add("read")
            assert all(service.id and service.name.isprintable() for service in services)
        except DescriptionError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def repeated(path, item, count):
    item = item | {"additionalOperations": {f"M{n}": {} for n in range(count)}}
    spec = {"openapi": "3.2.0", "info": {"title": "T"}, "paths": {path: item}}
    return json.dumps(spec).encode()


def test_a_long_path_is_refused_before_its_operations_repeat_it():
    with pytest.raises(DescriptionError, match="longer than the limit of 2,000"):
        read_description("a.json", repeated("/" + "ab/" * 20_000, {}, 7_500))


def test_a_small_file_may_not_stand_for_a_huge_text():
    shared = [{"name": f"p{n}", "in": "query", "description": "word " * 60} for n in range(60)]
    assert read_description("a.json", repeated("/a", {"parameters": shared}, 100))
    with pytest.raises(DescriptionError, match="repeat so much"):
        read_description("a.json", repeated("/a", {"parameters": shared}, 2_000))
