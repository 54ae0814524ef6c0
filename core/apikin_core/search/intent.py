"""Reads a request: its words as the catalogue has them, and the action that it asks for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, pairwise
from operator import or_
from typing import NamedTuple

from apikin_core.answer import Correction
from apikin_core.search.known_words import CORRECTED, KnownWords, Repairs, Sense
from apikin_core.search.terms import Terms
from apikin_core.store.layout import Subjects
from apikin_core.text import weighting
from apikin_core.text.analyzer import Token, chunk_tokens, plain_word, stem
from apikin_core.text.clauses import clauses_of
from apikin_core.text.lexicon import LONGEST_PHRASE, SYNONYMS, Actions
from apikin_core.text.verbs import PARTICLES, Verb, looks_like_name, object_of, verbs_of

MAX_WORDS = 128  # the rest of a longer text counts only through the encoder
_WITHOUT_PARTICLE = 0.5
_MOST_PARTS = 16  # of one identifier
_WHOLE_NAMENESS = 0.5  # past this, a name such as `OpenThing` is one word and not two


@dataclass(slots=True)
class Word:
    text: str  # as typed, or as corrected
    clause: int
    weight: float
    senses: list[Sense] = field(default_factory=list)
    terms: dict[int, float] = field(default_factory=dict)  # the senses' among titles and names
    synonyms: dict[Token, int | None] = field(default_factory=dict)  # with their numbers there
    nameness: float = 0
    is_verb: bool = False
    is_object: bool = False  # the head of what a verb acts on
    looks_like_name: bool = False


class Intent(NamedTuple):
    clauses: list[str]  # with any corrections made
    words: list[Word]
    verbs: list[tuple[Actions, str]]  # each one's classes, and its words as typed
    corrections: list[Correction]
    unknown: list[Token]  # the words that no item has, corrected or not

    @property
    def actions(self) -> Actions:
        return reduce(or_, (actions for actions, _ in self.verbs), 0)


class IntentReader:
    """Safe across threads. It remembers the latest words, since the B-tree is slower."""

    def __init__(self, terms: Terms, subjects: Subjects, is_word: Callable[[Token], bool]) -> None:
        """`is_word` tells words that are spelled correctly though the catalogue lacks them."""
        self._known = KnownWords(terms, subjects, is_word)

    def read(self, text: str) -> Intent:
        clauses = [clause.split() for clause in clauses_of(text)]
        typed = [token for chunks in clauses for chunk in chunks for token in self._units(chunk)]
        repairs, corrections = self._known.repairs(typed)
        read_as = dict(corrections)
        words: list[Word] = []
        verbs: list[tuple[Actions, str]] = []
        for clause, chunks in enumerate(clauses):
            chunks = chunks[: max(MAX_WORDS - len(words), 0)]
            plain = [read_as.get(word, word) for word in map(plain_word, chunks)]
            stems = list(map(stem, plain))
            by_chunk = [list(self._words(chunk, clause, repairs)) for chunk in chunks]
            self._add_joined(plain, by_chunk)
            self._add_synonyms(stems, by_chunk)
            verbs += _mark_grammar(chunks, plain, stems, by_chunk)
            words += chain(*by_chunk)
        unknown = [token for token in dict.fromkeys(typed) if not self._known[token.term].known]
        return Intent(
            clauses=[" ".join(read_as.get(plain_word(c), c) for c in each) for each in clauses],
            words=words[:MAX_WORDS],
            verbs=verbs,
            corrections=corrections,
            unknown=unknown,
        )

    def _units(self, chunk: str) -> Sequence[Token]:
        """The tokens that are words of their own: the parts, unless the whole is a known name."""
        found = chunk_tokens(chunk)
        if len(found) <= 1:
            return found
        whole = max(found, key=lambda token: len(token.word))
        if (
            whole.compound
            and chunk[0].isupper()
            and self._known[whole.term].nameness > _WHOLE_NAMENESS
        ):
            return [whole]
        return [token for token in found if not token.compound] or found

    def _words(self, chunk: str, clause: int, repairs: Repairs) -> Iterator[Word]:
        units = self._units(chunk)
        wholes = [
            Sense(t) for t in chunk_tokens(chunk)[:_MOST_PARTS] if t.compound and t not in units
        ]
        for unit in units:
            for senses in repairs.get(unit) or [[Sense(unit)]]:
                first = senses[0].token
                weight = self._known[first.term].rarity
                if first.term in weighting.REQUEST_TERMS:
                    weight *= weighting.REQUEST_WEIGHT
                word = Word(first.word, clause, weight)
                for sense in (*senses, *wholes):
                    self._add_sense(word, sense)
                yield word

    def _add_sense(self, word: Word, sense: Sense) -> None:
        entry = self._known[sense.token.term]
        word.senses.append(sense)
        word.nameness = max(word.nameness, entry.nameness)
        if entry.number:
            word.terms[entry.number] = sense.strength

    def _add_joined(self, plain: Sequence[str], by_chunk: Sequence[list[Word]]) -> None:
        """Neighbours that the catalogue has as one word: `screen shot`, `log in`."""
        for (first, ours), (second, theirs) in pairwise(zip(plain, by_chunk, strict=True)):
            if not (
                ours and second and (theirs or second in PARTICLES)
            ):  # a stop word starts nothing: `a round` is not `around`
                continue
            joined = Token(stem(first + second), first + second, False)
            if joined.term != stem(first) and self._known[joined.term].known:
                if not theirs:  # a particle changes the verb: `log in` is not about logs
                    for word in ours:
                        word.senses[:] = [
                            Sense(token, _WITHOUT_PARTICLE) for token, _ in word.senses
                        ]
                        word.terms = dict.fromkeys(word.terms, _WITHOUT_PARTICLE)
                for word in (*ours, *theirs):
                    self._add_sense(word, Sense(joined, CORRECTED))

    def _add_synonyms(self, stems: Sequence[str], by_chunk: Sequence[list[Word]]) -> None:
        for start in range(len(stems)):
            for end in range(start + 1, min(start + LONGEST_PHRASE, len(stems)) + 1):
                for token in SYNONYMS.get(tuple(stems[start:end]), ()):
                    if (entry := self._known[token.term]).known:
                        for word in chain(*by_chunk[start:end]):
                            word.synonyms[token] = entry.number


def _mark_grammar(
    chunks: Sequence[str],
    plain: Sequence[str],
    stems: Sequence[str],
    by_chunk: Sequence[list[Word]],
) -> list[tuple[Actions, str]]:
    """Marks one clause's words, and returns its verbs."""
    for place, words in enumerate(by_chunk):
        for word in words:
            word.looks_like_name = looks_like_name(chunks, place)
    verbs = verbs_of(plain, stems)
    for word in (word for verb in verbs for place in verb.places for word in by_chunk[place]):
        word.is_verb = True
    for verb in verbs or [Verb(0, ())]:
        phrase = [word for place in object_of(plain, verb) for word in by_chunk[place]]
        nouns = [w for w in phrase if not (w.is_verb or (w.looks_like_name and w.nameness))]
        for word in nouns[-1:]:
            word.is_object = True
    return [(actions, " ".join(plain[place] for place in places)) for actions, places in verbs]
