"""A request's word with all that it may stand for, and the same as numbers for the kernels."""

from collections.abc import Sequence
from itertools import chain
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
    entries = [known[token.term] for token, _ in senses]
    nameness = max(entry.nameness for entry in entries)
    word = Word(text, weight, nameness, tuple(senses), tuple(dict.fromkeys(synonyms)), b"")
    direct = {
        e.number: sense.strength for e, sense in zip(entries, senses, strict=True) if e.number
    }
    others = filter(None, (known[token.term].number for token in word.synonyms))
    cells = [
        (WORD, weight, nameness),
        *((DIRECT, number, strength) for number, strength in direct.items()),
        *((SYNONYM, number, 1) for number in others),
        *((TERM, term.number, term.weight) for term in terms.of_tokens(word.weighted_tokens())),
    ]
    return word._replace(cells=pack(f"{CELL * len(cells)}f", *chain(*cells)))
