"""Versions and mirrors: items that declare the same provider and title."""

import pytest

from apikin_core.query import Filter
from tests.indexes import ask, engine_of

VERSIONS = [f"pay-{year}" for year in range(1980, 2020)]
OTHERS = ["anonymous-1", "anonymous-2", "renamed", "rival"]


def service(name, version=1, **fields):
    operations = [
        {"id": f"POST /v{version}/{path}", "description": f"Card payment {path}"}
        for path in ("refunds", "charges")
    ]
    about = {"name": "Payments", "description": "Card payments", "operations": operations}
    return {"id": name, "year": 2000 + version, **about, **fields}


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    records = [service(name, n, provider="Acme") for n, name in enumerate(VERSIONS)]
    records += [service("anonymous-1"), service("anonymous-2"), service("rival", provider="Rival")]
    records += [service("renamed", provider="Acme") | {"name": "Checkout"}]
    records += [{"id": "weather", "description": "Rain forecast"}]
    return engine_of(tmp_path_factory.mktemp("versions"), records)


def groups(answer):
    return sorted(sorted([i, *answer.collapsed.get(n, [])]) for n, i in enumerate(answer.ids))


def test_forty_versions_are_one_result_and_equal_texts_are_not(versions):
    assert groups(ask(versions, text="card")) == sorted([VERSIONS, *([i] for i in OTHERS)])


def test_each_operation_collapses_with_its_own_versions(versions):
    found = groups(ask(versions, text="card", level="operation"))
    assert len(found) == 10
    assert [group for group in found if len(group) > 1] == [
        [f"{name}#POST /v{n}/{path}" for n, name in enumerate(VERSIONS)]
        for path in ("charges", "refunds")
    ]


def test_versions_that_fill_the_first_pools_leave_room_for_others(versions, monkeypatch):
    monkeypatch.setattr("apikin_core.rank.strategies.hybrid.TIERS", ((10, 4), (20, 12)))
    assert len(ask(versions, text="card payments").ids) == 5


def test_collapsing_can_be_turned_off(versions):
    answer = ask(versions, text="card", collapse=False, limit=100)
    assert (sorted(answer.ids), answer.collapsed) == (sorted(VERSIONS + OTHERS), {})


@pytest.mark.parametrize(
    "query",
    [
        {"strategy": "topic-mfi", "ids": VERSIONS[:1]},
        {"strategy": "damask", "profile": {"provider": ["Acme"]}, "max_distance": 1},
    ],
)
def test_the_papers_strategies_never_collapse(versions, query):
    answer = ask(versions, **query, limit=100)
    assert len(set(answer.ids) & set(VERSIONS)) > 1 and answer.collapsed == {}


def test_collapsed_lists_only_what_the_query_admits(versions):
    late = [Filter("year", minimum=2036)]
    assert groups(ask(versions, text="card", filters=late)) == [VERSIONS[36:]]
    assert VERSIONS[2:] in groups(ask(versions, text="card", exclude=VERSIONS[:2]))
    assert VERSIONS[2:] in groups(ask(versions, ids=VERSIONS[:2]))
    assert VERSIONS[1:] in groups(ask(versions, ids=VERSIONS[:1]))


def test_the_best_version_stands_for_the_rest(versions):
    assert ask(versions, text="pay-1999").ids[0] == "pay-1999"
    assert ask(versions, text="card", profile={"year": ["2039"]}).ids[0] == "pay-2019"


def test_two_operations_of_one_service_are_never_versions(tmp_path):
    operations = [{"id": f"GET /v{n}/pets"} for n in (1, 2)]
    engine = engine_of(tmp_path, [{"id": "zoo", "provider": "Acme", "operations": operations}])
    assert len(ask(engine, text="pets", level="operation").ids) == 2
