"""A request's word with all that it may stand for, and the same as numbers for the kernels."""

from collections.abc import Sequence
from struct import pack
from typing import NamedTuple

from apikin_core.search.known_words import KnownWords, Sense
from apikin_core.search.terms import Terms
from apikin_core.text.analyzer import Token

# A cell is three float32s: one of these kinds, then two values.
WORD = 0  # starts a word: its weight, and how far it is a name
DIRECT = 1  # a term of titles and names, and what it counts for as the word itself
SYNONYM = 2  # such a term, and 1
TERM = 3  # a term of the vocabulary, and its weight
CELL = 3

# The bits of a word's marks. Its clause's number is above them.
IS_VERB, IS_OBJECT, LOOKS_LIKE_NAME = 1, 2, 4  # an object is the head of what a verb acts on
CLAUSE_SHIFT = 3

_SYNONYM_WEIGHT = 0.3  # among words, beside 1 for the word itself


class Word(NamedTuple):
    text: str  # as typed, or as corrected
    weight: float
    nameness: float
    senses: tuple[Sense, ...]
    synonyms: tuple[Token, ...]
    cells: bytes

    def weighted_tokens(self) -> list[tuple[Token, float]]:
        return [*self.senses, *((token, _SYNONYM_WEIGHT) for token in self.synonyms)]


def word_of(
    known: KnownWords,
    terms: Terms,
    text: str,
    weight: float,
    senses: Sequence[Sense],
    synonyms: Sequence[Token] = (),
) -> Word:
    nameness, cells = 0.0, list[float]()
    for token, strength in senses:
        entry = known[token.term]
        nameness = max(nameness, entry.nameness)
        cells += (DIRECT, entry.number, strength) if entry.number else ()
        for term in terms.matches(token):
            cells += TERM, term.number, strength * term.weight
    for token in synonyms:
        cells += (SYNONYM, number, 1) if (number := known[token.term].number) else ()
        for term in terms.matches(token):
            cells += TERM, term.number, _SYNONYM_WEIGHT * term.weight
    packed = pack(f"{CELL + len(cells)}f", WORD, weight, nameness, *cells)
    return Word(text, weight, nameness, tuple(senses), tuple(synonyms), packed)
