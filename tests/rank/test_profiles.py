"""Profiles, filters and the strategy `damask`, against a plain scan."""

import random
from functools import cache
from statistics import fmean

import numpy as np
import pytest

from apikin_core.attributes import profile as profiles
from apikin_core.errors import BuildError, QueryError
from apikin_core.query import Filter
from tests.indexes import ask, engine_of
from tests.methods.test_distances import naive_distance, naive_set_distance

EDGES = [(f"c{n}", f"c{(n - 1) // 3}") for n in range(1, 30)] + [("c29", "c2")]
CONCEPTS = [f"c{n}" for n in range(30)]


def generated(count):
    rng = random.Random(0)
    return [
        {
            "id": f"city{n:03}",
            "description": rng.choice(["harbour town", "mountain town", "river port"]),
            "sights": rng.sample([*CONCEPTS, "oddity"], rng.randint(0, 4)),
            "sports": rng.sample(CONCEPTS, rng.randint(1, 2)),
            "land": rng.choice(["North", "South", "Far East"]),
            **({"size": rng.randint(0, 100)} if n % 5 else {}),
        }
        for n in range(count)
    ]


RECORDS = generated(400)
SIZES = [record["size"] for record in RECORDS if "size" in record]


@pytest.fixture(scope="module")
def cities(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cities")
    taxonomy = folder / "taxonomy.csv"
    taxonomy.write_text("child,parent\n" + "".join(f"{c},{p}\n" for c, p in EDGES))
    return engine_of(folder, RECORDS, taxonomy=taxonomy, clusters=8)


@cache
def value_distance(a, b):
    if isinstance(b, int):
        return min(abs(float(a) - b) / (max(SIZES) - min(SIZES)), 1)
    return naive_distance(EDGES, a, b)


def one_way(wanted, held):
    return fmean(min(value_distance(w, h) for h in held) for w in wanted)


def two_way(wanted, held):
    return naive_set_distance(value_distance, wanted, held)


def scan(measure, record, profile, weights):
    def distance(name):
        held = record.get(name, [])
        held = held if isinstance(held, list) else [held]
        return measure(profile[name], held) if held else 1

    return round(fmean(map(distance, profile), [weights.get(name, 1) for name in profile]), 5)


def some_profiles():
    rng = random.Random(1)
    for _ in range(25):
        whole = {
            "sights": rng.sample([*CONCEPTS, "oddity"], rng.randint(1, 3)),
            "sports": rng.sample(CONCEPTS, 1),
            "land": ["South"],
            "size": [str(rng.randint(0, 100))],
        }
        yield (
            dict(rng.sample(sorted(whole.items()), rng.randint(1, 4))),
            {"sights": rng.choice([1, 3])},
        )


@pytest.mark.parametrize("probed", [1, 256], ids=["pruned", "scanned"])
def test_the_default_is_exact_one_way_then_two_way_then_id(cities, monkeypatch, probed):
    monkeypatch.setattr(profiles, "_PROBED", probed)
    for profile, weights in some_profiles():
        ranked = sorted(
            (scan(one_way, r, profile, weights), scan(two_way, r, profile, weights), r["id"])
            for r in RECORDS
        )[3:15]
        answer = ask(cities, profile=profile, weights=weights, offset=3, limit=12)
        assert answer.ids == [name for _, _, name in ranked]
        assert answer.scores == pytest.approx([1 - d for d, _, _ in ranked], abs=2e-5)


def test_damask_over_all_clusters_is_the_two_way_scan_cut_by_relative_distance(cities):
    for profile, weights in some_profiles():
        distances = {r["id"]: scan(two_way, r, profile, weights) for r in RECORDS}
        low, high = min(distances.values()), max(distances.values())
        kept = {name: 1 - d for name, d in distances.items() if d - low < 0.31 * (high - low)}
        options = {"strategy": "damask", "clusters": 8, "max_distance": 0.31, "limit": 1000}
        answer = ask(cities, profile=profile, weights=weights, **options)
        assert dict(zip(answer.ids, answer.scores, strict=True)) == pytest.approx(kept, abs=2e-5)


def test_damask_searches_only_the_nearest_clusters(cities):
    clusters = cities.index.collections["service"].clusters
    assert sorted(clusters.members.values) == list(range(len(RECORDS)))
    assert clusters.members.sizes().min() > 0 and clusters.attributes == ["sights", "sports"]
    members = [{RECORDS[row]["id"] for row in clusters.members[c]} for c in range(8)]
    options = {"strategy": "damask", "max_distance": 1, "limit": 1000}
    one, two = (set(ask(cities, ids=["city007"], clusters=n, **options).ids) for n in (1, 2))
    assert one in [cluster - {"city007"} for cluster in members]
    assert two - one in [cluster - {"city007"} for cluster in members]


def test_clusters_find_planted_groups_and_keep_their_common_values(tmp_path):
    rng = random.Random(0)
    records = [
        {
            "id": f"{group}{n:02}",
            "has": [f"{group}1", f"{group}2", f"{group}rare{rng.randint(0, 20)}"],
        }
        for group in "abc"
        for n in range(20)
    ]
    engine = engine_of(tmp_path, records, clusters=3, kinds=(("has", "semantic"),))
    services = engine.index.collections["service"]
    for cluster in range(3):
        (group,) = {records[row]["id"][0] for row in services.clusters.members[cluster]}
        centroid = services.clusters.centroids["has"][cluster].tolist()
        assert services.attributes["has"].values.take(centroid) == [f"{group}1", f"{group}2"]


def test_each_wish_shows_what_met_it(cities):
    answer = ask(cities, profile={"Sights": ["C1", "oddity"]}, explain=True, limit=1000)
    for name, why in zip(answer.ids, answer.explanations, strict=True):
        held = next(record["sights"] for record in RECORDS if record["id"] == name)
        for wish in why.wishes:
            least = min(value_distance(wish.wanted.lower(), value) for value in held)
            assert wish.closeness == pytest.approx(1 - least, abs=1e-6)
            assert value_distance(wish.wanted.lower(), wish.found) == pytest.approx(least)


@pytest.mark.parametrize(
    "query",
    [
        {"profile": {"sights": ["c4"]}},
        {"text": "harbour town"},
        {"text": "harbour town", "strategy": "topic-mfi"},
        {"profile": {"sights": ["c4"]}, "strategy": "damask", "clusters": 8, "max_distance": 1},
    ],
)
def test_filters_apply_before_the_best_are_taken(cities, query):
    filters = [
        Filter("land", any_of=["north", "far  east"]),
        Filter("sports", none_of=["c1", "C2"]),
        Filter("size", minimum=20, maximum=70),
    ]
    passing = {
        r["id"]
        for r in RECORDS
        if r["land"] != "South"
        and not {"c1", "c2"} & {*r["sports"]}
        and 20 <= r.get("size", 0) <= 70
    }
    expected = [name for name in ask(cities, **query, limit=1000).ids if name in passing][:10]
    assert ask(cities, **query, filters=filters).ids == expected
    assert len(expected) == 10


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"profile": {"sihgts": ["c1"]}}, "did you mean 'sights'"),
        ({"profile": {"sights": ["odity"]}}, "did you mean 'oddity'"),
        ({"profile": {"land": ["Nort"]}}, "did you mean 'North'"),
        ({"profile": {"size": ["big"]}}, "not a number"),
        ({"profile": {"land": ["North"]}, "weights": {"land": 0}}, "weight 0"),
        ({"text": "town", "filters": [Filter("land", any_of=["West"])]}, "not a known value"),
        ({"text": "town", "filters": [Filter("land", minimum=1)]}, "no range"),
        ({"text": "town", "filters": [Filter("size", minimum=np.nan)]}, "is empty"),
        ({"profile": {"land": ["North"]}, "strategy": "damask", "clusters": 9}, "has 8"),
        ({"text": "town", "strategy": "damask"}, "damask does not take text"),
    ],
)
def test_a_wrong_name_is_refused_with_the_nearest(cities, query, message):
    with pytest.raises(QueryError, match=message):
        ask(cities, **query)


def test_kinds_are_inferred_and_can_be_overridden(cities, tmp_path):
    def kinds(engine):
        return {a.name: a.kind[0] for a in engine.info(0).collections[0].attributes}

    assert kinds(cities) == {"format": "c", "land": "c", "sights": "s", "size": "n", "sports": "s"}
    records = [{"id": "a", "zip": "01234", "floor": 1, "version": 1.1, "state": "new"}]
    assert kinds(engine_of(tmp_path, records, kinds=(("Floor", "categorical"),))) == dict.fromkeys(
        ["floor", "format", "state", "version", "zip"], "c"
    )
    with pytest.raises(BuildError, match="'new' is not a number"):
        engine_of(tmp_path, records, kinds=(("state", "numeric"),))


def test_a_placeholder_in_a_numeric_column_is_no_value(tmp_path):
    engine = engine_of(
        tmp_path, [{"id": i, "fee": fee} for i, fee in zip("abc", (1, "N/A", 3), strict=True)]
    )
    assert ask(engine, profile={"fee": ["2"]}).ids == ["a", "c"]
