import os

import pytest

from apikin_core.catalog import limits
from tests.catalog.support import PORT_TYPE, SERVICE, TYPES, names, read, schema, write, wsdl

ORDER = "package types.v1; message Order { int32 count = 1; }"
SHOP = 'import "types/v1/order.proto"; service Shop { rpc Buy(types.v1.Order) returns (Empty); }'
URL = "https://shop.example/schemas/Types.xsd?v=2"


def importing(location, statement='import namespace="urn:shop"'):
    types = schema(f'<xs:{statement} schemaLocation="{location}"/>')
    return wsdl(f"<types>{types}</types>", PORT_TYPE, SERVICE)


def inputs(reading):
    return names(reading.services[0].operations[0].inputs)


def test_a_proto_import_under_another_module(tmp_path):
    files = {
        "shop/proto/shop.proto": SHOP,
        "common/proto/types/v1/order.proto": ORDER,
        "common/proto/subtypes/v1/order.proto": "",
        "node_modules/types/v1/order.proto": "",
    }
    reading = read(tmp_path, files)
    assert (inputs(reading), reading.warnings) == (["count"], [])


def test_two_files_that_fit_are_named_and_each_build_looks_afresh(tmp_path):
    assert inputs(read(tmp_path, {"s/shop.proto": SHOP, "a/types/v1/order.proto": ORDER})) == [
        "count"
    ]
    reading = read(tmp_path, {"b/types/v1/order.proto": ORDER})
    assert inputs(reading) == ["Order"]
    assert "a/types/v1/order.proto and b/types/v1/order.proto" in reading.warnings[0].cause


def test_the_catalogue_is_walked_once_and_only_when_needed(tmp_path, monkeypatch):
    walks, walk = [], os.walk
    monkeypatch.setattr(os, "walk", lambda folder: walks.append(folder) or walk(folder))
    known = 'import "google/api/annotations.proto";' + SHOP
    read(tmp_path / "a", {"shop.proto": known, "types/v1/order.proto": ORDER})
    assert walks == []
    read(tmp_path / "b", {f"{n}.proto": f'import "{n}/x.proto";' + SHOP for n in range(9)})
    assert len(walks) == 1


def test_the_search_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SEARCHED_FILES", 2)
    reading = read(tmp_path, {"s/shop.proto": SHOP, "a/types/v1/order.proto": ORDER})
    assert "limit of 2 files" in reading.warnings[0].cause


@pytest.mark.parametrize(
    ("location", "saved"),
    [
        (URL, "shop/types.xsd"),
        (URL, "schemas/Types.xsd"),
        ("https://shop.example/Shop.svc?xsd=xsd0", "shop/first: 100%.xsd"),
        ("..\\xsd\\My%20Types.xsd", "shop/My Types.xsd"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_schema_saved_away_from_its_location(tmp_path, location, saved, encoding):
    files = {
        "shop/a.wsdl": importing(location),
        saved: TYPES.encode(encoding),
        "other/types.xsd": schema("", "urn:units"),
        "shop/broken.xsd": "<",
        "shop/empty.xsd": "",
    }
    reading = read(tmp_path, files)
    assert (inputs(reading), reading.warnings, reading.parts) == (["book"], [], {saved})


def test_the_copy_beside_the_importer_comes_first(tmp_path):
    files = {"v2/a.wsdl": importing(URL), "v2/types.xsd": TYPES, "v1/types.xsd": schema("")}
    assert read(tmp_path, files).parts == {"v2/types.xsd"}


def test_an_include_is_found_by_name_only(tmp_path):
    files = {"a.wsdl": importing(URL, "include"), "other.xsd": TYPES}
    assert read(tmp_path, files).parts == set()
    bare = TYPES.replace('targetNamespace="urn:shop"', "")
    assert inputs(read(tmp_path, {"types.xsd": bare})) == ["book"]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ({"types.xsd": TYPES.replace("urn:shop", "urn:other")}, "never fetched"),
        ({"a/types.xsd": TYPES, "b/types.xsd": TYPES}, "several files fit"),
        ({"1.xsd": TYPES, "2.xsd": TYPES}, "several files fit"),
    ],
)
def test_no_schema_is_guessed(tmp_path, saved, cause):
    reading = read(tmp_path, {"a.wsdl": importing(URL), **saved})
    assert reading.parts == set()
    assert cause in reading.warnings[0].cause


def test_a_link_does_not_lead_the_search_outside(tmp_path):
    write(tmp_path, {"types.xsd": TYPES, "in/a.wsdl": importing(URL)})
    (tmp_path / "in/types.xsd").symlink_to(tmp_path / "types.xsd")
    assert read(tmp_path / "in", {}).parts == set()


@pytest.mark.parametrize(("namespace", "count"), [("urn:shop", 1), ("http://tempuri.org/", 2)])
def test_a_wsdl_imported_by_address_is_a_part_unless_its_namespace_is_a_default(
    tmp_path, namespace, count
):
    main = wsdl('<import namespace="urn:shop" location="http://shop.example/S?wsdl=0"/>', SERVICE)
    files = {"main.wsdl": main, "ports.wsdl": wsdl(f"<types>{TYPES}</types>", PORT_TYPE)}
    reading = read(tmp_path, {n: text.replace("urn:shop", namespace) for n, text in files.items()})
    assert len(reading.services) == count
