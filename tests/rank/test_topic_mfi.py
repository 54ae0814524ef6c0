"""Strategy `topic-mfi` on the sample, against a naive reading of the paper."""

import numpy as np
import pytest

from apikin_builder.sample import CATALOG
from apikin_core.errors import QueryError, UnknownItemError
from apikin_core.query import DescriptionFile, Query
from tests.indexes import ask


@pytest.fixture(scope="module")
def services(engine):
    return engine.index.collections["service"]


def ids_of(collection):
    return [card[0] for card in collection.cards_at(range(collection.size))]


def by_paper(engine, **query):
    return ask(engine, strategy="topic-mfi", **{"limit": 1000, **query})


def test_one_seed_gives_its_patterns_by_cosine(engine, services):
    lattice, vectors, ids = services.patterns.lattice, services.topic_vectors, ids_of(services)
    extents = [set(lattice.extents[c].tolist()) for c in np.flatnonzero(lattice.maximal)]
    for seed in range(services.size):
        rows = set().union(*(extent for extent in extents if seed in extent)) - {seed}
        answer = by_paper(engine, ids=[ids[seed]])
        cosines = {ids[row]: float(vectors[row] @ vectors[seed]) for row in rows}
        assert dict(zip(answer.ids, answer.scores, strict=True)) == pytest.approx(cosines)
        ranked = list(zip(answer.scores, answer.ids, strict=True))
        assert ranked == sorted(ranked, key=lambda pair: (-pair[0], pair[1]))


def test_several_seeds_intersect(engine, services):
    first = max(ids_of(services), key=lambda seed: len(by_paper(engine, ids=[seed]).ids))
    second = by_paper(engine, ids=[first]).ids[0]
    expected = set(by_paper(engine, ids=[first]).ids) & set(by_paper(engine, ids=[second]).ids)
    assert set(by_paper(engine, ids=[first, second]).ids) == expected != set()


def test_a_file_finds_what_its_copy_in_the_index_finds(engine):
    compared = 0
    for path in [*CATALOG.rglob("*.wsdl"), *CATALOG.rglob("*.yaml")]:
        indexed = path.relative_to(CATALOG).as_posix()
        by_id = by_paper(engine, ids=[indexed])
        by_file = by_paper(
            engine, file=DescriptionFile(path.name, path.read_bytes()), exclude=[indexed]
        )
        assert by_file.scores == pytest.approx(by_id.scores, abs=1e-5)
        compared += len(by_id.ids)
    assert compared


def test_pages_and_the_stream_are_one_ranking(engine, services):
    seed = max(ids_of(services), key=lambda seed: len(by_paper(engine, ids=[seed]).ids))
    whole = by_paper(engine, ids=[seed]).ids
    pages = [by_paper(engine, ids=[seed], offset=n, limit=2).ids for n in range(0, len(whole), 2)]
    streamed = engine.stream(Query(ids=[seed], strategy="topic-mfi"))
    assert [i for page in pages for i in page] == whole == [i for a in streamed for i in a.ids]


def test_unknown_words_give_nothing_and_are_named(engine):
    answer = by_paper(engine, text="Zyzzyva quokkas")
    assert (answer.ids, answer.unknown_terms) == ([], ("zyzzyva", "quokkas"))


@pytest.mark.parametrize(
    ("query", "error", "message"),
    [
        ({"text": " "}, QueryError, "empty"),
        ({"ids": ["absent"]}, UnknownItemError, "absent"),
        ({"ids": [""]}, UnknownItemError, "no item"),
        ({"text": "pay", "limit": 0}, QueryError, "1 to 1,000"),
        ({"text": "pay", "min_score": float("nan")}, QueryError, "between 0 and 1"),
        ({"text": "pay", "strategy": "best"}, QueryError, "topic-mfi"),
        ({"text": "pay " * 6000}, QueryError, "limit is 20,000"),
    ],
)
def test_a_bad_query_says_what_is_wrong(engine, query, error, message):
    with pytest.raises(error, match=message):
        ask(engine, **query)


def test_stored_neighbours_equal_the_live_answer(engine):
    for collection in engine.index.collections.values():
        for seed in ids_of(collection):
            live = ask(engine, ids=[seed], limit=7, exclude=["no such id"])
            assert ask(engine, ids=[seed], limit=7) == live
