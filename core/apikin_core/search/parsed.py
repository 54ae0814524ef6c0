"""A request's words and a collection's subjects, as the arrays that a text's kernels read."""

from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Bytes, Floats, Ints
from apikin_core.compiled import stored, subkernel
from apikin_core.search.words import CELL, DIRECT, SYNONYM, WORD
from apikin_core.store.layout import Subjects


class SubjectArrays(NamedTuple):
    """`Subjects` documents these."""

    starts: Ints
    terms: Ints
    shares: Bytes
    actions: Ints
    standing: Ints  # the bits of float16s, which numba cannot read
    service_of: Ints
    nameness: Floats
    named_starts: Ints
    named: Ints
    name_kinds: Bytes
    name_totals: Floats

    @classmethod
    def of(cls, subjects: Subjects) -> "SubjectArrays":
        return cls(
            stored(subjects.of_items.starts, np.int64),
            stored(subjects.of_items.values, np.int32),
            stored(subjects.shares, np.uint8),
            stored(subjects.actions, np.int64),
            stored(subjects.standing.view(np.uint16), np.uint16),
            stored(subjects.service_of, np.int32),
            stored(subjects.nameness, np.float32),
            stored(subjects.named.starts, np.int64),
            stored(subjects.named.values, np.int32),
            stored(subjects.name_kinds, np.uint8),
            stored(subjects.name_totals, np.float32),
        )


class Senses(NamedTuple):
    """A request's words as a matrix over the terms of titles and names."""

    weights: Floats  # of each word
    nameness: Floats
    marks: Ints
    terms: Ints  # a hash table with open addressing, in which 0 is an empty slot
    places: Ints  # beside `terms`: the row of the two matrices
    direct: Floats  # terms × words: what each term counts for as the word itself
    synonym: Floats  # terms × words: 1 where the term is a synonym of the word


@subkernel
def senses_of(cells: Floats, marks: Ints) -> Senses:
    count, slots = 0, 64
    for cell in range(0, len(cells), CELL):
        count += cells[cell] == DIRECT or cells[cell] == SYNONYM
    while slots < 8 * count:
        slots *= 2
    weights, nameness = np.empty(len(marks), np.float32), np.empty(len(marks), np.float32)
    terms, places = np.zeros(slots, np.int32), np.empty(slots, np.int32)
    direct = np.zeros((count, len(marks)), np.float32)
    synonym = np.zeros((count, len(marks)), np.float32)
    word, count = -1, 0
    for cell in range(0, len(cells), CELL):
        kind, term = cells[cell], int(cells[cell + 1])
        if kind == WORD:
            word += 1
            weights[word], nameness[word] = cells[cell + 1], cells[cell + 2]
        elif kind == DIRECT or kind == SYNONYM:  # noqa: SIM109
            slot = term & slots - 1
            while terms[slot] and terms[slot] != term:
                slot = slot + 1 & slots - 1
            if not terms[slot]:
                terms[slot], places[slot], count = term, count, count + 1
            if kind == DIRECT:
                direct[places[slot], word] = cells[cell + 2]
            else:
                synonym[places[slot], word] = 1
    return Senses(weights, nameness, marks, terms, places, direct, synonym)
