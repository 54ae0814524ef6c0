import pytest

from apikin_core.catalog.model import Parameter
from tests.catalog.support import (
    PORT_TYPE,
    SERVICE,
    SHOP_WSDL,
    TYPES,
    names,
    only_service,
    read,
    schema,
    sequence,
    wsdl,
)

BOOK = Parameter(
    "book", "A printed work", ("Book", "title", "sequel"), ("urn:onto#Book", "urn:onto#Good"), True
)


def test_reads_wrappers_parts_and_model_references(tmp_path):
    service = only_service(tmp_path, {"a/shop.wsdl": SHOP_WSDL})
    assert (service.id, service.name, service.description) == ("a/shop.wsdl", "Shop", "Sells books")
    assert service.attributes == {"format": ("wsdl",)}
    (operation,) = service.operations
    assert (operation.id, operation.description) == ("a/shop.wsdl#getQuote", "Prices a book")
    assert operation.inputs == (BOOK,)
    assert operation.outputs == (Parameter("price", concepts=("urn:onto#Price",)),)


@pytest.mark.parametrize("back", ["", '<import location="../main.wsdl"/>'])
def test_a_split_description_is_one_service(tmp_path, back):
    types = schema('<xs:import schemaLocation="../xsd/request.xsd"/>')
    reading = read(
        tmp_path,
        {
            "main.wsdl": wsdl('<import location="a/ports.wsdl"/>', SERVICE),
            "a/ports.wsdl": wsdl(back, f"<types>{types}</types>", PORT_TYPE),
            "xsd/request.xsd": schema('<xs:include schemaLocation="elements/My%20Type.xsd"/>'),
            "xsd/elements/My Type.xsd": "\ufeff" + TYPES.replace('targetNamespace="urn:shop"', ""),
        },
    )
    (service,) = reading.services
    assert (service.id, service.operations[0].inputs) == ("main.wsdl", (BOOK,))
    assert reading.parts == {"a/ports.wsdl", "xsd/request.xsd", "xsd/elements/My Type.xsd"}
    assert reading.warnings == []


def test_abstract_files_that_import_each_other_are_one_service(tmp_path):
    files = {
        "a.wsdl": wsdl('<import location="b.wsdl"/>', f"<types>{TYPES}</types>"),
        "b.wsdl": wsdl('<import location="a.wsdl"/>', PORT_TYPE),
    }
    assert names(only_service(tmp_path, files).operations) == ["getQuote"]


def test_an_imported_service_stays_a_service(tmp_path):
    own = '<portType name="Mine"><operation name="ping"/></portType><service name="Other"/>'
    files = {"other.wsdl": wsdl('<import location="shop.wsdl"/>', own), "shop.wsdl": SHOP_WSDL}
    services = read(tmp_path, files).services
    assert [names(service.operations) for service in services] == [["ping"], ["getQuote"]]


def test_schemas_without_a_location_are_pooled_by_namespace(tmp_path):
    first = schema(f"""<xs:import namespace="http://schemas.xmlsoap.org/soap/encoding/"/>
      <xs:complexType name="Box">{sequence(("wrong", "xs:int"))}</xs:complexType>
      <xs:element name="Quote"><xs:complexType>{sequence(("all", "t:Boxes"))}</xs:complexType>
      </xs:element>
      <xs:complexType name="Boxes"><xs:complexContent><xs:restriction base="enc:Array">
        <xs:attribute ref="enc:arrayType" w:arrayType="u:Box[]"/>
      </xs:restriction></xs:complexContent></xs:complexType>""")
    second = schema(
        f"""<xs:complexType name="Box"><xs:complexContent><xs:extension base="u:Box">
        {sequence(("grams", "enc:int"))}</xs:extension></xs:complexContent></xs:complexType>""",
        "urn:units",
    )
    service = only_service(tmp_path, {"a.wsdl": wsdl(f"<types>{first}{second}</types>", PORT_TYPE)})
    assert service.operations[0].inputs == (
        Parameter("all", fields=("Boxes", "grams"), required=True),
    )


def test_each_operation_counts_once_whatever_its_bindings(tmp_path):
    more = """<portType name="Get"><operation name="getQuote"><input message="t:Out"/></operation>
      </portType><binding name="B12" type="t:Soap"/><binding name="H" type="t:Get"/>"""
    ports = '<port name="Q" binding="t:B12"/><port name="R" binding="t:H"/></service>'
    text = SHOP_WSDL.replace("</service>", ports + more)
    (operation,) = only_service(tmp_path, {"a.wsdl": text}).operations
    assert operation.inputs == (BOOK,)


def test_several_services_are_named_and_keep_their_own_operations(tmp_path):
    more = """</service><portType name="Admin"><operation name="restock"/></portType>
      <binding name="A" type="t:Admin"/><service name="Depot"><port binding="t:A"/></service>"""
    services = read(tmp_path, {"a.wsdl": SHOP_WSDL.replace("</service>", more)}).services
    ids = [operation.id for service in services for operation in service.operations]
    assert ids == ["a.wsdl:Shop#getQuote", "a.wsdl:Depot#restock"]


def test_wsdl_2_reads_like_1_1(tmp_path):
    text = f"""<description xmlns="http://www.w3.org/ns/wsdl" xmlns:t="urn:shop"
      targetNamespace="urn:shop"><types>{TYPES}</types>
      <interface name="Base"><operation name="getQuote">
        <input element="t:Quote"/><output element="#none"/></operation></interface>
      <interface name="All" extends="t:Base"/>
      <service name="Shop" interface="t:All"><endpoint name="E"/></service></description>"""
    (operation,) = only_service(tmp_path, {"a.wsdl": text}).operations
    assert (operation.name, operation.inputs, operation.outputs) == ("getQuote", (BOOK,), ())


def test_a_missing_type_loses_only_that_detail(tmp_path):
    reading = read(tmp_path, {"a.wsdl": SHOP_WSDL.replace('name="Book"', 'name="Tome"')})
    assert reading.services[0].operations[0].inputs == (Parameter("book", required=True),)
    assert [str(warning) for warning in reading.warnings] == ["a.wsdl:3: no type is named t:Book"]


def test_groups_attributes_bases_and_categories(tmp_path):
    types = schema(f"""
<xs:group name="Place">{sequence(("city", "xs:string"))}</xs:group>
<xs:attributeGroup name="Marks"><xs:attribute name="lang"/></xs:attributeGroup>
<xs:complexType name="Base">{sequence(("id", "xs:int"))}</xs:complexType>
<xs:element name="Quote"><xs:complexType><xs:complexContent><xs:extension base="t:Base">
  <xs:group ref="t:Place"/><xs:attributeGroup ref="t:Marks"/>
</xs:extension></xs:complexContent></xs:complexType></xs:element>""")
    interface = PORT_TYPE.replace('"Soap"', '"Soap" sawsdl:modelReference="urn:onto#Retail"')
    service = only_service(tmp_path, {"a.wsdl": wsdl(f"<types>{types}</types>", interface)})
    assert names(service.operations[0].inputs) == ["id", "city", "lang"]
    assert service.attributes["category"] == ("urn:onto#Retail",)


def test_operations_that_share_only_a_name_are_both_kept(tmp_path):
    ports = (
        f'<message name="{name}"><part name="{name}Id" type="xs:int"/></message><portType '
        f'name="{name}"><operation name="get"><input message="t:{name}"/>'
        f'<output message="t:{name}"/></operation></portType>'
        for name in ("Order", "Customer")
    )
    operations = only_service(tmp_path, {"a.wsdl": wsdl(*ports)}).operations
    assert [operation.id for operation in operations] == ["a.wsdl#get", "a.wsdl#Customer.get"]


def overloads(tag, *inputs):
    """`find` once for each (input's name, message), in a port type or in its binding."""
    operations = (
        f'<operation name="find"><s:operation soapAction="{message}"/>'
        f'<input name="{name}" message="t:{message}"/></operation>'
        for name, message in inputs
    )
    return f"<{tag}>{''.join(operations)}</{tag.split()[0]}>"


@pytest.mark.parametrize(
    ("labels", "keys", "order"),
    [("abc", ["find", "find:b", "find:c"], -1), (["", "", ""], ["find", "find:2", "find:3"], 1)],
)
def test_overloads_are_kept_each_with_its_own_action(tmp_path, labels, keys, order):
    inputs = list(zip(labels, ["isbn", "author", "year"], strict=True))
    text = wsdl(
        *(f'<message name="{m}"><part name="{m}" type="xs:int"/></message>' for _, m in inputs),
        overloads('portType name="P"', *inputs, inputs[0]),
        overloads('portType name="Again"', *inputs),
        overloads('binding name="B" type="t:P"', *inputs[::order]).replace(
            'type="t:P">', 'type="t:P"><s:binding/>'
        ),
    ).replace("xmlns:t=", 'xmlns:s="http://schemas.xmlsoap.org/wsdl/soap/" xmlns:t=')
    operations = only_service(tmp_path, {"a.wsdl": text}).operations
    assert [each.id for each in operations] == [f"a.wsdl#{key}" for key in keys]
    for operation, (_, message) in zip(operations, inputs, strict=True):
        assert (operation.name, names(operation.inputs)) == ("find", [message])
        assert operation.definition.headers == {"SOAPAction": f'"{message}"'}


def test_attr_extensions_give_an_operation_its_category(tmp_path):
    note = '<sawsdl:attrExtensions sawsdl:modelReference="urn:onto#Quoting"/><input '
    service = only_service(tmp_path, {"a.wsdl": SHOP_WSDL.replace("<input ", note)})
    assert service.operations[0].attributes == {"category": ("urn:onto#Quoting",)}
    assert "category" not in service.attributes


def test_a_safe_operation_is_read_only_and_a_get_by_default(tmp_path):
    text = """<description xmlns="http://www.w3.org/ns/wsdl"
      xmlns:x="http://www.w3.org/ns/wsdl-extensions"><interface name="I">
      <operation name="look" x:safe="true"/><operation name="book" x:safe="false"/></interface>
      <binding name="B" interface="I" type="http://www.w3.org/ns/wsdl/http"/></description>"""
    look, book = only_service(tmp_path, {"a.wsdl": text}).operations
    assert look.attributes == {"read_only": ("true",), "destructive": ("false",)}
    assert book.attributes == {}
    assert (look.definition.method, book.definition.method) == ("GET", "POST")
