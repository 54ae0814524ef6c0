import json

import pytest

from apikin_builder.read.taxonomy import read_taxonomy
from apikin_core.errors import BuildError
from tests.catalog.support import write

RDFS = "http://www.w3.org/2000/01/rdf-schema#"
PREFIXES = f"""@prefix : <urn:t:> . @prefix rdfs: <{RDFS}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""


def rdf_xml(entities, body):
    return f"""<!DOCTYPE r [{entities}]>
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{RDFS}">{body}</r:RDF>"""


@pytest.mark.parametrize(
    "text",
    [
        "child,parent\nfort,building\ngolf course,building\nsea,\n",
        "fort;building\r\ngolf course;Building\r\nsea\r\nGolf_Course;building",
        "\ufeffPlaces,,\n\nParent ,Child,Note\nbuilding,fort,old\nbuilding,golf course\n,sea\n",
    ],
)
def test_tables(tmp_path, text):
    graph = read_taxonomy(write(tmp_path, {"t.csv": text}) / "t.csv")
    assert list(graph.labels) == ["building", "fort", "golf course", "sea"]
    assert graph.edges == {("fort", "building"), ("golf course", "building")}


def test_parent_may_be_a_concept(tmp_path):
    graph = read_taxonomy(write(tmp_path, {"t.csv": "mother,parent\nparent,kin\n"}))
    assert graph.edges == {("mother", "parent"), ("parent", "kin")}


def test_skos_and_owl(tmp_path, caplog):
    hierarchy = """:a skos:broader :b . :b skos:narrower :c ; skos:exactMatch :d .
    :e owl:equivalentClass [ owl:intersectionOf ( :a [ a owl:Restriction ] ) ] .
    :f a owl:Class ; rdfs:subClassOf owl:Thing, [ a owl:Restriction ] ;
       :size "x"^^<http://www.w3.org/2001/XMLSchema#int> ."""
    labels = ':a skos:prefLabel "Fort"@en ; skos:altLabel "Burg"@de . :size rdfs:label "size" .'
    files = {"labels.ttl": PREFIXES + labels, "tree.owl": PREFIXES + hierarchy}
    graph = read_taxonomy(write(tmp_path, files))
    assert graph.labels == {f"urn:t:{c}": [] for c in "bcdef"} | {"urn:t:a": ["Burg", "Fort"]}
    assert {a[-1] + b[-1] for a, b in graph.edges} == {"ab", "cb", "bd", "db", "ea"}
    assert not caplog.records


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.nt", f"<urn:t:a> <{RDFS}subClassOf> <urn:t:b> .\n"),
        ("t.ttl", f"# Places\r<urn:t:a> <{RDFS}subClassOf> <urn:t:b> .\r"),
        ("t.jsonld", json.dumps({"@id": "urn:t:a", f"{RDFS}subClassOf": {"@id": "urn:t:b"}})),
        (
            "t.xml",
            rdf_xml(
                '<!ENTITY t "urn:t:">',
                '<Class r:about="&t;a"><subClassOf r:resource="&t;b"/></Class>',
            ),
        ),
    ],
)
def test_syntaxes(tmp_path, name, text):
    assert read_taxonomy(write(tmp_path, {name: text})).edges == {("urn:t:a", "urn:t:b")}


def test_relative_iris_do_not_depend_on_the_folder(tmp_path):
    files = {"a.owl": rdf_xml("", '<Class r:ID="A"/>'), "b.ttl": PREFIXES + "<#B> a owl:Class ."}
    graph = read_taxonomy(write(tmp_path, files))
    assert list(graph.labels) == ["file:///a.owl#A", "file:///b.ttl#B"]


def test_broken_files_are_warnings_and_nothing_outside_is_read(tmp_path):
    write(tmp_path, {"outside": '{"@context": {}}'})
    outside = (tmp_path / "outside").as_uri()
    label = '<Class r:ID="A"><label>&e9;</label></Class>'
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    files = {
        "README.md": "Places",
        "package.json": "{}",
        "good.csv": "a,b",
        "bad.ttl": PREFIXES + ":a skos:broader :b .\n:c oops:d :e .\n",
        "context.jsonld": json.dumps({"@context": [outside], "@id": "urn:t:a"}),
        "entity.owl": rdf_xml(f'<!ENTITY e9 SYSTEM "{outside}">', label),
        "huge.owl": rdf_xml('<!ENTITY e0 "ha">' + nested, label),
    }
    graph = read_taxonomy(write(tmp_path / "t", files))
    assert list(graph.labels) == ["a", "b"]
    bad, context, entity, huge = graph.warnings
    assert (bad.path, bad.line, entity.path) == ("bad.ttl", 5, "entity.owl")
    assert "not fetched" in context.cause
    assert "limit" in huge.cause


def test_fails_when_nothing_can_be_read(tmp_path):
    with pytest.raises(BuildError, match="Cannot find"):
        read_taxonomy(tmp_path / "absent")
    with pytest.raises(BuildError, match=r"t\.csv:1: 3 columns"):
        read_taxonomy(write(tmp_path, {"t.csv": "a,b,c"}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("child,parent\nfort,\nsea,\n", "the column of parents is empty"),
        ("id,parent,label\n,fort,a\n,sea,b\n", "the column of children is empty"),
        (",fort\n,sea\n", "the column of children is empty"),
        ("child,parent\nfort,\n,sea\n", "no row has both a child and a parent"),
    ],
)
def test_a_table_with_an_empty_column_says_that_it_has_no_hierarchy(tmp_path, text, cause):
    graph = read_taxonomy(write(tmp_path, {"t.csv": text}))
    assert (list(graph.labels), graph.edges) == (["fort", "sea"], set())
    assert list(map(str, graph.warnings)) == [f"t.csv: no hierarchy: {cause}"]
