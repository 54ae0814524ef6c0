"""A text's field-weighted words: as a whole and, if it has several steps, clause by clause."""

from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Floats, Ints
from apikin_core.compiled import subkernel
from apikin_core.search.postings import (
    PostingArrays,
    WeightedTerms,
    add_best,
    no_priors,
    term_gains,
    weighted,
)
from apikin_core.search.row_sets import listed, no_rows
from apikin_core.search.terms import MAX_QUERY_TERMS
from apikin_core.search.words import CELL, CLAUSE_SHIFT, TERM, WORD
from apikin_core.text.weighting import IMPACT_UNIT

FEATURES = ("words", "best for a clause")

_LEADERS = 96  # the best items, among which each clause's best is looked for
_LEAST_FACTOR = 0.1
_CLAUSE_LEVELLING = 0.7  # 1 would make every clause's best item score the same
_LEAST_CLAUSE_SHARE = 0.15  # a clause that matches next to nothing is raised no further


class TextTerms(NamedTuple):
    query: WeightedTerms
    clauses: Ints  # beside the terms: a bit for each clause that has it
    tops: Floats  # for each clause, its best score; empty if there is only one
    levels: Floats  # beside `tops`: what makes a short step's best item rank with a long one's


@subkernel
def text_terms(postings: PostingArrays, cells: Floats, marks: Ints, discounts: Floats) -> TextTerms:
    """`discounts` has the share that each word loses of its weight."""
    terms, clauses = np.empty(len(cells) // CELL, np.int64), np.zeros(len(cells) // CELL, np.int64)
    weights, word, count = np.zeros(len(terms), np.float32), -1, 0
    for cell in range(0, len(cells), CELL):
        word += cells[cell] == WORD
        if cells[cell] == TERM:
            term, place = int(cells[cell + 1]), 0
            while place < count and terms[place] != term:
                place += 1
            terms[place], count = term, max(count, place + 1)
            weight = cells[cell + 2] * max(1 - discounts[word], _LEAST_FACTOR)
            weights[place] = max(weights[place], weight)
            clauses[place] |= 1 << (marks[word] >> CLAUSE_SHIFT)
    while count > MAX_QUERY_TERMS:  # of a long text, the most specific are kept
        weakest, count = 0, count - 1
        for place in range(count + 1):
            weakest = place if weights[place] < weights[weakest] else weakest
        terms[weakest], weights[weakest], clauses[weakest] = (
            terms[count],
            weights[count],
            clauses[count],
        )
    query, last = weighted(terms[:count], weights[:count]), marks[-1] >> CLAUSE_SHIFT
    steps = last + 1 if count and last > marks[0] >> CLAUSE_SHIFT else 0
    found = TextTerms(
        query,
        clauses[:count],
        np.zeros(steps, np.float32),
        np.zeros(steps, np.float32),
    )
    if steps:
        _level_clauses(postings, found)
    return found


@subkernel
def _level_clauses(postings: PostingArrays, terms: TextTerms) -> None:
    """The scales come from all items, so that a filter changes no score."""
    leaders, count = no_rows(postings.size), min(_LEADERS, postings.size)
    add_best(leaders, postings, terms.query, no_priors(postings), count, np.empty(0, np.bool_))
    gains = term_gains(postings, terms.query, listed(leaders))
    best, highest = 1e-6, 0.0
    for clause in range(len(terms.tops)):
        for score in _sums(terms, gains, 1 << clause):
            terms.tops[clause] = max(terms.tops[clause], score, 1e-6)
        best = max(best, terms.tops[clause])
    for score in _sums(terms, gains, -1):
        highest = max(highest, score)
    for clause, top in enumerate(terms.tops):
        share = max(top / best, _LEAST_CLAUSE_SHARE)
        terms.levels[clause] = share**-_CLAUSE_LEVELLING * highest / best


@subkernel
def _sums(terms: TextTerms, gains: Ints, clauses: int) -> Floats:
    sums = np.zeros(gains.shape[1], np.float32)
    for place in range(len(gains)):
        for column in range(len(sums) if terms.clauses[place] & clauses else 0):
            sums[column] += np.float32(gains[place, column])
    for column in range(len(sums)):
        sums[column] *= np.float32(terms.query.unit)
    return sums


@subkernel
def length_scale(query: WeightedTerms) -> np.float32:
    """A long text gathers more evidence by chance, so its length is divided out in part."""
    length = 0.0
    for steps in query.steps:
        length += steps * query.unit * IMPACT_UNIT
    return np.float32(1 / np.sqrt(max(length, 0.5)))


@subkernel
def fill(table: Floats, first: int, rows: Ints, postings: PostingArrays, terms: TextTerms) -> None:
    gains = term_gains(postings, terms.query, rows)
    whole, scale = _sums(terms, gains, -1), length_scale(terms.query)
    for column in range(0 if len(terms.tops) else len(rows)):
        table[first, column] = whole[column] * scale
    for clause, top in enumerate(terms.tops):
        own = _sums(terms, gains, 1 << clause)
        for column in range(len(rows)):
            mixed = (own[column] * terms.levels[clause] + whole[column]) / 2
            table[first, column] = max(table[first, column], mixed * scale)
            # Near 1 only for the leaders of a clause, and less if even they match it poorly.
            share = min(own[column] / top, 1)
            leads = share * share * share * min(top, 2)
            table[first + 1, column] = max(table[first + 1, column], leads)
