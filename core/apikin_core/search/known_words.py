"""What an index knows of a word, and what a word that it does not know may stand for."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from apikin_core.answer import Correction
from apikin_core.search import spelling
from apikin_core.search.terms import Terms
from apikin_core.store.layout import Subjects, Vocabulary
from apikin_core.text.analyzer import Token, stem
from apikin_core.text.lexicon import LISTED_WORDS

# What a match counts for, beside 1 for the very word. Eighths add up without rounding.
CORRECTED = 0.875
COMPLETED = 0.625

_MOST_REPAIRED = 2  # in a text with more doubtful words, they are the catalogue's gaps, not slips
_LONGEST_COMPLETED = 6  # words of a request; nobody abbreviates in a paragraph
_COMPLETIONS = 3
_SHORTEST_INFLECTED = 6  # letters
_SHORTEST_PART = 3  # letters
_UNTITLED_RARITY = 0.8  # of a word that is in no title or name
# A word that under one item in 4,000 has may be their authors' own slip, for one 50 times commoner.
_SLIP_RARITY = math.log(4_000)
_SLIP_MARGIN = math.log(50)
_CACHED_WORDS = 4_096


class Sense(NamedTuple):
    """One term that a word may stand for."""

    token: Token
    strength: float = 1


Reading = tuple[tuple[Sense, ...], ...]  # the words that a token is read as, with their senses
Repairs = dict[Token, Reading]


class Entry(NamedTuple):
    known: bool
    number: int | None  # among the terms of titles and names
    rarity: float
    nameness: float
    is_doubtful: bool  # unknown, or so rare that it may be a slip


class KnownWords:
    def __init__(self, terms: Terms, subjects: Subjects, is_word: Callable[[Token], bool]) -> None:
        vocabulary = terms.vocabulary
        self._terms = terms
        self._spelling = subjects.spelling
        self._is_word = is_word
        self._entry = lru_cache(_CACHED_WORDS)(partial(_entry, terms, subjects))
        self._completed = lru_cache(_CACHED_WORDS)(partial(_completed, subjects))
        self._split = lru_cache(_CACHED_WORDS)(partial(_split, self._entry))
        self._corrected = lru_cache(_CACHED_WORDS)(partial(_corrected, vocabulary, subjects))

    def __getitem__(self, term: str) -> Entry:
        return self._entry(term)

    def is_doubtful(self, token: Token) -> bool:
        if not (self[token.term].is_doubtful and token.word.isalpha()) or token.compound:
            return False
        return token.word not in LISTED_WORDS and not self._is_word(token)

    def repairs(self, typed: Sequence[Token]) -> tuple[Repairs, list[Correction]]:
        """A doubtful word is tried as a slip, then as the start of a word, then as two words."""
        doubtful = list(filter(self.is_doubtful, dict.fromkeys(typed)))
        if doubtful and self._terms.occur_together([token.term for token in typed]):
            doubtful = []  # an exact match beats a corrected one
        repairs: Repairs = {}
        corrections = []
        for token in doubtful if len(doubtful) <= _MOST_REPAIRED else ():
            if meant := self._corrected(token):
                corrections.append(Correction(token.word, meant.word))
                own = [Sense(token)] * self[token.term].known
                repairs[token] = ((Sense(meant, CORRECTED), *own),)
        for token in dict.fromkeys(typed):
            if not (self[token.term].known or token in repairs):
                may_be_short = token in doubtful or token.word in LISTED_WORDS
                if may_be_short and len(typed) <= _LONGEST_COMPLETED:
                    repairs[token] = self._completed(token.word)
                if not repairs.get(token) and not self._is_word(token):
                    repairs[token] = self._split(token.word)
        return repairs, corrections


def _completed(subjects: Subjects, start: str) -> Reading:
    found = spelling.completions(subjects.spelling, start, _COMPLETIONS)
    return (tuple(Sense(_token(word), COMPLETED) for word in found),) if found else ()


def _split(entry: Callable[[str], Entry], word: str) -> Reading:
    """`webpage` as `web page`."""
    found = []
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1):
        parts = _token(word[:cut]), _token(word[cut:])
        if all(entry(part.term).number for part in parts):
            found.append((sum(entry(part.term).rarity for part in parts), parts))
    return tuple((Sense(part, CORRECTED),) for part in min(found)[1]) if found else ()


def _token(word: str) -> Token:
    return Token(stem(word), word, False)


def _entry(terms: Terms, subjects: Subjects, term: str) -> Entry:
    anywhere = terms.number_of(term)
    is_rare = anywhere is None or terms.vocabulary.rarity.item(anywhere) > _SLIP_RARITY
    if number := subjects.terms.find(term):
        rarity, nameness = subjects.rarity.item(number), subjects.nameness.item(number)
        return Entry(True, number, rarity, nameness, is_rare and not nameness)
    return Entry(anywhere is not None, None, _UNTITLED_RARITY, 0, is_rare)


def _corrected(vocabulary: Vocabulary, subjects: Subjects, typed: Token) -> Token | None:
    # The catalogue may have the word only in the singular, or only in the plural.
    other = typed.word[:-1] if typed.word.endswith("s") else f"{typed.word}s"
    word = spelling.correction(subjects.spelling, typed.word)
    if word is None and len(typed.word) >= _SHORTEST_INFLECTED:
        word = spelling.correction(subjects.spelling, other)
    if word is None or (meant := _token(word)).term == typed.term:
        return None
    if (ours := vocabulary.terms.find(typed.term)) is not None:
        theirs = vocabulary.terms.find(meant.term)
        if theirs is None or vocabulary.rarity[ours] - vocabulary.rarity[theirs] < _SLIP_MARGIN:
            return None
    return meant
