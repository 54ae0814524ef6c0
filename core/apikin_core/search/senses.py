"""A request's words as a matrix over the terms of titles and names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Floats, Ints
from apikin_core.search.intent import Word


class Senses(NamedTuple):
    words: Sequence[Word]
    terms: Ints  # ascending, and never empty: term 0 is one that nothing has
    direct: Floats  # words × terms: what each term counts for as the word itself
    synonym: Floats  # words × terms: 1 where the term is a synonym of the word


def senses_of(words: Sequence[Word]) -> Senses:
    held = (number for word in words for number in (*word.terms, *word.synonyms.values()) if number)
    column_of = {number: column for column, number in enumerate(sorted({0, *held}))}
    direct, synonym = np.zeros((2, len(words), len(column_of)), np.float32)
    for place, word in enumerate(words):
        for number, strength in word.terms.items():
            direct[place, column_of[number]] = strength
        for other in filter(None, word.synonyms.values()):
            synonym[place, column_of[other]] = 1
    return Senses(words, np.array(list(column_of)), direct, synonym)
