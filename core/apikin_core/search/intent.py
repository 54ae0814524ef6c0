"""Reads a request: its words as the catalogue has them, and the action that it asks for."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, chain, repeat
from operator import attrgetter
from typing import NamedTuple

from apikin_core.answer import Correction
from apikin_core.search.known_words import CORRECTED, KnownWords, Reading, Sense
from apikin_core.search.terms import Terms
from apikin_core.search.words import (
    CLAUSE_SHIFT,
    IS_OBJECT,
    IS_VERB,
    LOOKS_LIKE_NAME,
    Word,
    word_of,
)
from apikin_core.store.layout import Subjects, Vocabulary
from apikin_core.text import weighting
from apikin_core.text.analyzer import (
    MAX_CHUNK_LENGTH,
    Token,
    chunk_tokens,
    plain_word,
    stem,
    uncached_stem,
)
from apikin_core.text.clauses import clauses_of
from apikin_core.text.lexicon import LONGEST_PHRASE, SYNONYMS, Actions
from apikin_core.text.verbs import (
    PARTICLES,
    Verb,
    ends_as_name,
    is_written_as_name,
    object_of,
    verbs_of,
)

MAX_WORDS = 128  # the rest of a longer text counts only through the encoder
_WITHOUT_PARTICLE = 0.5
_MOST_PARTS = 16  # of one identifier
_WHOLE_NAMENESS = 0.5  # past this, a name such as `OpenThing` is one word and not two
_CACHED = 8_192  # chunks, and pairs of them
_PHRASE_STARTS = frozenset(phrase[:2] for phrase in SYNONYMS if len(phrase) > 1)
_NEEDS_REPAIR = attrgetter("needs_repair")
_NO_VERB = [Verb(0, ())]

Words = tuple[Word, ...]


class Intent(NamedTuple):
    clauses: list[str]  # with any corrections made
    words: list[Word]
    marks: list[int]  # beside `words`: see `search/words.py`
    verbs: list[tuple[Actions, str]]  # each one's classes, and its words as typed
    corrections: list[Correction]
    unknown: list[Token]  # the words that no item has, corrected or not


class _Chunk(NamedTuple):
    """A run of text without white space."""

    plain: str
    stem: str
    words: Words
    units: Sequence[Token]  # the tokens that are words of their own
    needs_repair: bool
    as_name: bool  # whether it is written as one, anywhere but at the start of a clause


class IntentReader:
    """Safe across threads. It remembers how it read the latest words, but no whole text."""

    def __init__(self, terms: Terms, subjects: Subjects, is_word: Callable[[Token], bool]) -> None:
        """`is_word` tells words that are spelled correctly though the catalogue lacks them."""
        self._known = known = KnownWords(terms, subjects, is_word)
        self._word = word = partial(word_of, known, terms)
        self._read_chunk = partial(_chunk, known, word)
        self._chunk = lru_cache(_CACHED)(self._read_chunk)
        self._joined = lru_cache(_CACHED)(partial(_joined, terms.vocabulary))
        self._extended = lru_cache(_CACHED)(partial(_extended, word))

    def read(self, text: str) -> Intent:
        clauses = clauses_of(text)
        typed = list(map(str.split, clauses))
        is_short = len(text) <= MAX_CHUNK_LENGTH or all(
            len(chunk) <= MAX_CHUNK_LENGTH for chunk in chain(*typed)
        )
        reader = self._chunk if is_short else self._read_chunk
        read = [list(map(reader, each)) for each in typed]
        intent = Intent(clauses, [], [], [], [], [])
        if any(map(_NEEDS_REPAIR, chain(*read))):
            self._repair(intent, typed, read, reader)
        for number, chunks in enumerate(read):
            if chunks := chunks[: max(MAX_WORDS - len(intent.words), 0)]:
                self._add_clause(intent, number, typed[number], chunks)
        del intent.words[MAX_WORDS:], intent.marks[MAX_WORDS:]
        return intent

    def _repair(
        self,
        intent: Intent,
        typed: list[list[str]],
        read: list[list[_Chunk]],
        reader: Callable[..., _Chunk],
    ) -> None:
        units = [token for chunks in read for chunk in chunks for token in chunk.units]
        repairs, intent.corrections[:] = self._known.repairs(units)
        intent.unknown.extend(t for t in dict.fromkeys(units) if not self._known[t.term].known)
        read_as = dict(intent.corrections)
        for number, chunks in enumerate(read):
            for place, chunk in enumerate(chunks[:MAX_WORDS]):
                if chunk.needs_repair and any(own := tuple(map(repairs.get, chunk.units))):
                    plain = read_as.get(chunk.plain, chunk.plain)
                    chunks[place] = reader(typed[number][place], plain, own)
            if read_as:
                corrected = (read_as.get(plain_word(each), each) for each in typed[number])
                intent.clauses[number] = " ".join(corrected)

    def _add_clause(
        self, intent: Intent, number: int, typed: list[str], chunks: list[_Chunk]
    ) -> None:
        plain, stems, found, _, _, as_names = zip(*chunks)  # noqa: B905  (strict costs a third more)
        words = list(found)
        for place in range(len(words) - 1):
            if words[place] and (words[place + 1] or plain[place + 1] in PARTICLES):
                self._join(plain, words, place)
            if stems[place : place + 2] in _PHRASE_STARTS:
                self._add_phrases(stems, words, place)

        own = number << CLAUSE_SHIFT
        marks = [own | LOOKS_LIKE_NAME if as_name else own for as_name in as_names]
        if as_names[0] and not is_written_as_name(typed[0], first=True):
            marks[0] = own
        for place in ends_as_name(typed[: len(chunks)]):
            marks[place] |= LOOKS_LIKE_NAME
        verbs = verbs_of(plain, stems)
        for actions, places in verbs:
            intent.verbs.append((actions, " ".join([plain[place] for place in places])))
            for place in places:
                marks[place] |= IS_VERB
        first = len(intent.words)
        intent.words.extend(chain(*words))
        intent.marks.extend([mark for mark, each in zip(marks, words) for _ in each])  # noqa: B905
        starts = list(accumulate(map(len, words), initial=first))
        for verb in verbs or _NO_VERB:
            phrase = object_of(plain, verb)
            for place in reversed(range(starts[phrase.start], starts[phrase.stop])):
                mark = intent.marks[place]
                if not (
                    mark & IS_VERB or (mark & LOOKS_LIKE_NAME and intent.words[place].nameness)
                ):
                    intent.marks[place] |= IS_OBJECT
                    break

    def _join(self, plain: Sequence[str], words: list[Words], place: int) -> None:
        """Neighbours that the catalogue has as one word: `screen shot`, `log in`."""
        if joined := self._joined(plain[place], plain[place + 1]):
            before_particle = not words[
                place + 1
            ]  # it changes the verb: `log in` is not about logs
            words[place] = self._extended(words[place], joined, (), before_particle)
            words[place + 1] = self._extended(words[place + 1], joined, (), False)

    def _add_phrases(self, stems: tuple[str, ...], words: list[Words], start: int) -> None:
        for end in range(start + 2, min(start + LONGEST_PHRASE, len(stems)) + 1):
            if synonyms := _synonyms(self._known, stems[start:end]):
                for place in range(start, end):
                    words[place] = self._extended(words[place], (), synonyms, False)


def _chunk(
    known: KnownWords,
    word: Callable[..., Word],
    chunk: str,
    plain: str | None = None,
    repairs: Sequence[Reading | None] = (),
) -> _Chunk:
    plain = plain_word(chunk) if plain is None else plain
    units, synonyms = _units(known, chunk), _synonyms(known, (stem(plain),))
    wholes = [Sense(t) for t in chunk_tokens(chunk)[:_MOST_PARTS] if t.compound and t not in units]
    words = [
        word(senses[0].token.word, _weight(known, senses[0].token), [*senses, *wholes], synonyms)
        for senses in _readings(units[:MAX_WORDS], repairs)
    ]
    needs_repair = any(known.is_doubtful(token) or not known[token.term].known for token in units)
    return _Chunk(plain, stem(plain), tuple(words), units, needs_repair, is_written_as_name(chunk))


def _readings(
    units: Sequence[Token], repairs: Sequence[Reading | None]
) -> Iterator[Sequence[Sense]]:
    for unit, reading in zip(units, chain(repairs, repeat(None)), strict=False):
        yield from reading or [[Sense(unit)]]


def _weight(known: KnownWords, token: Token) -> float:
    is_filler = token.term in weighting.REQUEST_TERMS
    return known[token.term].rarity * (weighting.REQUEST_WEIGHT if is_filler else 1)


def _units(known: KnownWords, chunk: str) -> Sequence[Token]:
    """The parts, unless the whole is a known name."""
    found = chunk_tokens(chunk)
    if len(found) <= 1:
        return found
    whole = max(found, key=lambda token: len(token.word))
    if whole.compound and chunk[0].isupper() and known[whole.term].nameness > _WHOLE_NAMENESS:
        return [whole]
    return [token for token in found if not token.compound] or found


def _synonyms(known: KnownWords, phrase: tuple[str, ...]) -> tuple[Token, ...]:
    return tuple(token for token in SYNONYMS.get(phrase, ()) if known[token.term].known)


def _joined(vocabulary: Vocabulary, first: str, second: str) -> tuple[Sense, ...]:
    term = uncached_stem(first + second)  # most are no words, and would push others out of a cache
    is_word = second and vocabulary.terms.find(term) is not None and term != stem(first)
    return (Sense(Token(term, first + second, False), CORRECTED),) if is_word else ()


def _extended(
    word: Callable[..., Word],
    words: Words,
    senses: tuple[Sense, ...],
    synonyms: tuple[Token, ...],
    weakened: bool,
) -> Words:
    extended = []
    for each in words:
        own = [Sense(t, _WITHOUT_PARTICLE) for t, _ in each.senses] if weakened else each.senses
        extended.append(word(each.text, each.weight, [*own, *senses], each.synonyms + synonyms))
    return tuple(extended)
