"""Versions and mirrors: services with one title and shared operations."""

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


def test_likeness_shows_the_newest_version_that_the_query_admits(tmp_path):
    records = [
        service(f"pay-{n}", version=n, provider="Acme") | {"version": v}
        for n, v in enumerate(["1.9", "1.10", "2.0-beta"])
    ]
    engine = engine_of(tmp_path, [*records, service("rival", provider="Rival")])
    assert ask(engine, ids=["rival"]).ids == ["pay-1"]
    assert ask(engine, text="card payments", exclude=["rival"]).ids == ["pay-1"]
    assert ask(engine, ids=["rival"], exclude=["pay-1", "pay-2"]).ids == ["pay-0"]


def test_a_version_that_is_declared_as_preferred_beats_a_newer_one(tmp_path):
    old = service("old", provider="Acme", preferred=True) | {"version": "1"}
    new = service("new", provider="Acme") | {"version": "2"}
    engine = engine_of(tmp_path, [old, new, service("rival", provider="Rival")])
    assert ask(engine, ids=["rival"]).ids == ["old"]


def test_versions_fold_without_a_provider_by_their_shared_operations(tmp_path):
    records = [service(f"pay-{n}", n) | {"name": f"Payments v{n}", "version": n} for n in (1, 2)]
    answer = ask(engine_of(tmp_path, records), text="card refunds", level="operation", limit=1)
    assert (answer.ids, answer.collapsed) == (
        ["pay-2#POST /v2/refunds"],
        {0: ["pay-1#POST /v1/refunds"]},
    )


def test_different_apis_with_one_provider_and_title_do_not_fold(tmp_path):
    def part(noun):
        paths = ("operations", noun, f"{noun}/{{id}}")
        return service(noun, provider="Acme") | {"operations": [{"id": f"GET /{p}"} for p in paths]}

    engine = engine_of(tmp_path, list(map(part, ("servers", "backups", "firewalls"))))
    assert len(ask(engine, text="card payments").ids) == 3


def test_hundreds_of_namesakes_are_not_versions(tmp_path):
    records = [{"id": f"api-{n}", "name": "API", "provider": "Acme"} for n in range(200)]
    answer = ask(engine_of(tmp_path, records), text="api")
    assert (len(answer.ids), answer.collapsed) == (10, {})


def test_a_default_title_and_health_checks_do_not_make_versions(tmp_path):
    def app(noun, version):
        operations = [{"id": f"GET /{path}"} for path in ("health", "metrics", noun)]
        return {"id": noun, "name": "FastAPI", "version": version, "operations": operations}

    engine = engine_of(tmp_path, [app("invoices", "0.1"), app("staff", "0.2")])
    assert len(ask(engine, text="health").ids) == 2
