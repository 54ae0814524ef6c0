"""Attributes that filters can rely on, whatever the format."""

import pytest

from apikin_core.errors import QueryError
from apikin_core.query import Filter
from tests.indexes import ask, engine_of

OPERATIONS = {
    "listOrders": {"method": "GET", "inputs": ["customer_id"]},
    "deleteOrderByLink": {"method": "GET"},
    "flushOrders": {"method": "GET"},
    "GET /orders/purge": {"method": "GET"},
    "mergeOrders": {"method": "POST", "Destructive": "Yes"},
    "wipeOrder": {"method": "DELETE", "inputs": ["CustomerId"]},
    "replaceOrder": {"method": "PUT", "deprecated": True},
    "processOrder": {"method": "POST"},
    "dropOrder": {},
    "handleOrder": {},
    "appendOrder": {"method": "POST", "destructive": False},
    "orderShipped": {"method": "POST", "webhook": True},
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    operations = [{"id": name, **fields} for name, fields in OPERATIONS.items()]
    records = [
        {"id": "shop", "operations": operations},
        {"id": "old-shop", "lifecycle": "deprecated", "operations": [{"id": "fetchOrder"}]},
    ]
    return engine_of(tmp_path_factory.mktemp("shop"), records)


def passing(engine, *filters, **query):
    answer = ask(engine, text="order", level="operation", filters=filters, limit=50, **query)
    return {each.partition("#")[2] for each in answer.ids}


def test_not_destructive_leaves_out_what_is_not_known_to_be_harmless(shop):
    assert passing(shop, Filter("destructive", none_of=["true"])) == {"listOrders", "appendOrder"}
    assert passing(shop, Filter("read_only", none_of=["false"])) == {"listOrders"}


def test_destructive_comes_from_the_method_or_the_verb(shop):
    found = passing(shop, Filter("destructive", any_of=["true"]))
    assert found == {"wipeOrder", "replaceOrder", "dropOrder", "mergeOrders"}


def test_service_restricts_a_query_to_one_api(shop):
    assert passing(shop, Filter("service", any_of=["old-shop"])) == {"fetchOrder"}
    with pytest.raises(QueryError, match="ask for level operation"):
        ask(shop, text="order", filters=[Filter("service", any_of=["shop"])])


@pytest.mark.parametrize("spelling", ["customer_id", "CustomerId", "customer id"])
def test_spellings_of_a_parameter_are_one_value(shop, spelling):
    assert passing(shop, Filter("inputs", any_of=[spelling])) == {"listOrders", "wipeOrder"}


def test_a_standard_lifecycle_that_nothing_has_is_no_error(shop):
    assert passing(shop, Filter("lifecycle", any_of=["experimental"])) == set()


def test_results_mark_what_is_deprecated_or_a_webhook(shop):
    answer = ask(shop, text="order", level="operation", limit=50)
    assert {answer.ids[n] for n in answer.deprecated} == {
        "shop#replaceOrder",
        "old-shop#fetchOrder",
    }
    assert [answer.ids[n] for n in answer.webhooks] == ["shop#orderShipped"]


def test_a_webhook_comes_first_only_if_events_are_asked_for(shop):
    assert ask(shop, text="ship the order", level="operation").ids[0] != "shop#orderShipped"
    assert ask(shop, text="shipped order event", level="operation").ids[0] == "shop#orderShipped"


def test_a_toolset_never_has_a_webhook(shop):
    assert "orderShipped" not in passing(shop, strategy="toolset")


@pytest.fixture(scope="module")
def resorts(tmp_path_factory):
    records = [
        {"id": "a", "has": ["golf_course", "miniGolfCourse"], "asks": "phoneNumber", "zone": "1-2"},
        {"id": "b", "has": ["Golf-Course", "miniGolfCourse"], "asks": "Café", "zone": "x"},
        {"id": "c", "has": ["miniGolfCourse"], "near": "golf course"},
    ]
    return engine_of(tmp_path_factory.mktemp("resorts"), records, kinds=(("near", "semantic"),))


@pytest.mark.parametrize(
    ("attribute", "typed", "expected"),
    [
        ("has", "golf course", ["a", "b"]),
        ("has", "golf_course", ["a"]),
        ("asks", "phone number", ["a"]),
        ("asks", "cafe", ["b"]),
        ("near", "GolfCourse", ["c"]),
    ],
)
def test_a_value_is_found_as_it_is_typed(resorts, attribute, typed, expected):
    assert sorted(ask(resorts, profile={attribute: [typed]}).ids) == expected
    filters = [Filter(attribute, any_of=[typed])]
    assert (
        sorted(ask(resorts, profile={"has": ["miniGolfCourse"]}, filters=filters).ids) == expected
    )


def test_a_hyphen_between_digits_is_not_spacing(resorts):
    with pytest.raises(QueryError, match="not a known value"):
        ask(resorts, profile={"zone": ["12"]})


def test_values_are_searched_in_all_attributes_with_whole_names_first(resorts):
    page = resorts.values("", search="golf course")
    found = [(each.attribute, each.value, each.item_count) for each in page.values]
    assert set(found[:3]) == {
        ("has", "golf_course", 1),
        ("has", "Golf-Course", 1),
        ("near", "golf course", 1),
    }
    assert found[3:] == [("has", "miniGolfCourse", 3)]
    assert resorts.values("", search="golf course", size=2) == (page.values[:2], 4)
    assert resorts.values("has", search="golf course").total_size == 3
