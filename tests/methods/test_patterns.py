"""The lattice and the MFI-tree: the paper's examples, and brute force."""

from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from apikin_builder.learn.lattice import frequent_lattice
from apikin_builder.learn.patterns import build_tree
from apikin_core.topics.mfi import companions, concepts_within
from tests.properties import quick

TABLE_1 = ["ACEG", "BCEG", "ACEH", "ADFH", "BCFH", "BCEFH"]
FIGURE_3 = [[1, 8], [1, 3, 5], [2, 3, 5], [3, 5, 7], [3, 5, 8], [2, 3, 6, 8]]

itemsets = st.frozensets(st.integers(0, 6), max_size=6)
databases = st.lists(itemsets, min_size=1, max_size=14)


def concepts(lattice):
    return [
        (frozenset(lattice.intents[c].tolist()), lattice.extents[c].tolist())
        for c in range(len(lattice.intents))
    ]


def test_table_1_gives_the_papers_patterns():
    lattice = frequent_lattice([[ord(c) - 65 for c in row] for row in TABLE_1], 8, minsup=2)
    found = {
        "".join(chr(65 + item) for item in sorted(intent)): {row + 1 for row in extent}
        for (intent, extent), maximal in zip(concepts(lattice), lattice.maximal, strict=True)
        if maximal
    }
    assert found == {
        "AH": {3, 4},
        "ACE": {1, 3},
        "BCE": {2, 6},
        "CEG": {1, 2},
        "CEH": {3, 6},
        "BCFH": {5, 6},
    }
    assert sum(bool(intent) for intent, _ in concepts(lattice)) == 13


def test_figure_3_gives_the_papers_tree_and_recommendation():
    tree = build_tree(FIGURE_3, 9)
    assert len(tree.item) == 1 + 13
    assert companions(tree, 5).tolist() == [1, 2, 3, 7, 8]
    assert companions(tree, 4).tolist() == []


@quick
@given(databases, st.integers(1, 4), itemsets)
def test_lattice_equals_brute_force(database, minsup, probe):
    minsup = min(minsup, len(database))
    subsets = [frozenset(s) for size in range(8) for s in combinations(range(7), size)]
    extents = {s: [r for r, row in enumerate(database) if s <= row] for s in subsets}
    frequent = {s for s in subsets if len(extents[s]) >= minsup}
    closed = {
        s for s in frequent if s == frozenset.intersection(*(database[r] for r in extents[s]))
    }

    lattice = frequent_lattice(database, 7, minsup)
    intents = [intent for intent, _ in concepts(lattice)]
    assert len(intents) == len(closed)
    assert dict(concepts(lattice)) == {s: extents[s] for s in closed}
    for concept, intent in enumerate(intents):
        above = {s for s in closed if s < intent}
        covers = {s for s in above if not any(s < other for other in above)}
        assert {intents[parent] for parent in lattice.parents[concept]} == covers
        assert lattice.maximal[concept] == (bool(intent) and not any(intent < s for s in frequent))
    within = concepts_within(lattice, np.array(sorted(probe), np.intp))
    assert {intents[concept] for concept in within} == {s for s in closed if s and s <= probe}


def test_nothing_is_a_pattern_when_minsup_exceeds_the_database():
    assert not frequent_lattice([[0, 1], [0, 1]], 2, minsup=3).maximal.any()


@quick
@given(st.lists(st.frozensets(st.integers(0, 11), min_size=1), max_size=12))
def test_tree_walk_equals_brute_force(patterns):
    tree = build_tree([sorted(pattern) for pattern in patterns], 12)
    for item in range(12):
        expected = set().union(*(pattern for pattern in patterns if item in pattern)) - {item}
        assert companions(tree, item).tolist() == sorted(expected)
