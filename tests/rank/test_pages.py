"""The default strategy gives one ranking, however it is read."""

from dataclasses import replace

import numpy as np
import pytest

from apikin_core.engine import Engine
from apikin_core.query import Filter, Query
from apikin_core.rank.strategies import hybrid
from tests.indexes import ask
from tests.rank.generated import COMMON, QUERIES, SIZE, TEXT, THEMES, records

every_query = pytest.mark.parametrize("query", QUERIES.values(), ids=QUERIES)
pytestmark = pytest.mark.usefixtures("small_tiers")


def results(*answers):
    return [
        (item, score, answer.collapsed.get(place, []))
        for answer in answers
        for place, (item, score) in enumerate(zip(answer.ids, answer.scores, strict=True))
    ]


def streamed(engine, **query):
    return results(*engine.stream(Query(**query)))


def listed(ranking):
    return [each for item, _, versions in ranking for each in (item, *versions)]


@every_query
def test_pages_are_slices_of_the_stream(large, query):
    whole = streamed(large, **query)
    assert len(whole) > 10
    for offset, limit in [(0, 3), (0, 10), (7, 6), (10, 20), (29, 95), (120, 1000), (1100, 1000)]:
        page = ask(large, **query, offset=offset, limit=limit)
        assert results(page) == whole[offset : offset + limit]
    assert results(*large.stream(Query(**query, offset=5, limit=230))) == whole[5:235]


@every_query
def test_scores_lie_in_the_unit_range_and_never_rise(large, query):
    scores = [score for _, score, _ in streamed(large, **query)]
    assert scores == sorted(scores, reverse=True)
    assert all(0 < score <= 1 for score in scores)


@every_query
def test_tiers_lose_and_repeat_nothing_that_a_scan_finds(large, query, monkeypatch):
    tiered = listed(streamed(large, **query))
    monkeypatch.setattr(hybrid, "TIERS", ())
    assert len(tiered) == len(set(tiered))
    assert set(tiered) == set(listed(streamed(large, **query)))


@every_query
def test_min_score_cuts_the_ranking_and_changes_nothing_else(large, query):
    whole = streamed(large, **query)
    for place in (2, 9, len(whole) // 2):
        least = whole[place][1]
        assert streamed(large, **query, min_score=least) == [r for r in whole if r[1] >= least]


@pytest.mark.parametrize("name", ["text", "common word", "clauses", "seed", "seeds", "file"])
def test_the_real_first_pool_holds_nearly_all_of_the_best(large, name, monkeypatch):
    monkeypatch.undo()
    first = ask(large, **QUERIES[name], exclude=["no such id"])
    monkeypatch.setattr(hybrid, "TIERS", ())
    best = ask(large, **QUERIES[name], exclude=["no such id"])
    assert sum(first.scores) >= 0.97 * sum(best.scores)


@pytest.mark.parametrize("offset", [SIZE, 2**31, 2**64])
@pytest.mark.parametrize("strategy", ["hybrid", "topic-mfi", "together"])
def test_an_offset_past_the_end_gives_an_empty_page(large, strategy, offset):
    query = {"ids": ["item0100"], "strategy": strategy, "offset": offset, "explain": True}
    assert ask(large, **query).ids == streamed(large, **query) == []


def test_the_whole_ranking_of_a_common_word_is_its_holders_that_pass(large):
    excluded = [f"item{n:04}" for n in range(0, SIZE, 3)]
    filters = [Filter("zone", any_of=["north", "east"]), Filter("price", minimum=5)]
    assert set(listed(streamed(large, text=COMMON[0], filters=filters, exclude=excluded))) == {
        r["id"]
        for r in records()
        if COMMON[0] in r["description"]
        and r["zone"] != "south"
        and r["price"] >= 5
        and r["id"] not in excluded
    }


@every_query
def test_a_filter_that_admits_nothing_gives_nothing(large, query):
    nothing = {"filters": [Filter("price", minimum=99)], "explain": True}
    assert streamed(large, **query | nothing) == []


@every_query
def test_explaining_changes_no_result_and_shares_add_up_to_one(large, query):
    answer = ask(large, **query, limit=300, explain=True)
    assert results(answer) == results(ask(large, **query, limit=300))
    assert len(answer.explanations) == len(answer.ids)
    for why in answer.explanations:
        assert sum(why.signals.values()) == pytest.approx(1, abs=1e-5)
        assert min(why.signals.values()) > 0


def test_a_seed_shares_a_pattern_named_by_its_own_theme(large):
    why = ask(large, ids=["item0203"], explain=True).explanations[0]
    assert "words" in why.signals
    assert {word for topic in why.pattern for word in topic.words} & set(THEMES[3])


def test_an_id_comes_first_among_thousands_that_match_better(large):
    for item in ("item0065", "item1599"):  # the first is one of three versions
        assert ask(large, text=item, ids=["item0200"], diversity=0.5).ids[0] == item


def test_full_diversity_keeps_the_best_and_loses_nothing(large):
    plain, spread = streamed(large, text=TEXT), streamed(large, text=TEXT, diversity=1)
    assert spread[0] == plain[0]
    assert sorted(listed(spread)) == sorted(listed(plain))


def test_stored_neighbours_equal_the_live_answer(large, monkeypatch):
    monkeypatch.undo()
    for row in range(0, SIZE, 13):
        seed = [f"item{row:04}"]
        assert ask(large, ids=seed) == ask(large, ids=seed, exclude=["no such id"])
        assert results(ask(large, ids=seed)) == results(ask(large, ids=seed, limit=11))[:10]


def test_pages_fit_a_list_that_another_ranker_stored(large, monkeypatch):
    monkeypatch.undo()
    stored = large.index.neighbours["service"]
    others = replace(stored, rows=replace(stored.rows, values=np.roll(stored.rows.values, -10)))
    engine = Engine(replace(large.index, neighbours={"service": others}), 0)
    pages = [ask(engine, ids=["item0200"], offset=start) for start in (0, 10, 20)]
    assert pages[0].ids == ask(large, ids=["item0201"]).ids
    assert results(*pages) == streamed(engine, ids=["item0200"])[:30]
    assert len(set(listed(results(*pages)))) == len(listed(results(*pages)))
