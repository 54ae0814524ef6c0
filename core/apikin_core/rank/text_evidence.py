"""Gathers the signals of a text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from apikin_core.arrays import Mask
from apikin_core.rank.signals import Signal, names
from apikin_core.rank.signals.action import Action
from apikin_core.rank.signals.meaning import TextMeaning
from apikin_core.rank.signals.service import NamedService
from apikin_core.rank.signals.standing import Standing
from apikin_core.rank.signals.subject import Subject
from apikin_core.rank.signals.usage import Votes
from apikin_core.rank.signals.words import Clauses, Words
from apikin_core.rank.text_match import CHANCE_COSINE, TextMatch
from apikin_core.search.intent import Intent, IntentReader, Word
from apikin_core.search.senses import senses_of
from apikin_core.search.standing import STANDING
from apikin_core.search.subjects import subjects_of
from apikin_core.search.terms import Terms
from apikin_core.store.layout import Collection, Index, Subjects
from apikin_core.text.analyzer import Token
from apikin_core.text.encoder import Encoder
from apikin_core.text.verbs import without_names

_ABOUT_EVENTS = re.compile(r"(?i)hook|callback|event|notif|\bwhen\b")
_LEAST_WEIGHT = 0.1
_SYNONYM_WEIGHT = 0.3  # among words, beside 1 for the word itself


class TextEvidence:
    def __init__(
        self, index: Index, collection: Collection, terms: Terms, encoder: Callable[[], Encoder]
    ) -> None:
        self._index = index
        self._collection = collection
        self._terms = terms
        self._encoder = encoder if collection.sentence_vectors else None
        usage = collection.usage
        self._usage_terms = Terms(usage.vocabulary, usage.postings) if usage else None

    @cached_property
    def subjects(self) -> Subjects:
        return subjects_of(self._index, self._collection)

    @cached_property
    def _reader(self) -> IntentReader:
        is_word = partial(_is_word, self._encoder, self._usage_terms)
        return IntentReader(self._terms, self.subjects, is_word)

    @cached_property
    def _current_rows(self) -> Mask:
        current: Mask = self.subjects.standing[:, STANDING.index("superseded")] == 0
        return current

    @cached_property
    def _webhook_rows(self) -> Mask | None:
        webhooks = self._collection.webhooks
        return np.isin(np.arange(self._collection.size), list(webhooks)) if webhooks else None

    def gather(self, text: str) -> TextMatch:
        collection, subjects, reader = self._collection, self.subjects, self._reader
        intent = reader.read(text)
        if used := self._usage_terms:
            unknown = [token for token in intent.unknown if not used.knows(token.term)]
            intent = intent._replace(unknown=unknown)
        signals: dict[str, Signal] = {}
        named_rows, context = None, {"bias": 1.0}
        if intent.words:
            senses = senses_of(intent.words)
            service, action = NamedService(subjects, senses), Action(subjects, intent)
            signals = {
                "service": service,
                "action": action,
                "subject": Subject(subjects, senses, service, action),
                "standing": Standing(subjects, service),
            }
            signals |= self._word_signals(intent, service)
            named_rows = service.named_rows()
            context |= _context(intent, service)
            if self._encoder and self._encoder().can_read(text):
                signals["meaning"] = self._meaning(intent, service, self._encoder())
        is_gibberish = len(intent.unknown) >= len(intent.words) and not (
            intent.corrections or any(_is_word(self._encoder, None, t) for t in intent.unknown)
        )
        return TextMatch(
            intent,
            signals,
            context=context,
            named_rows=named_rows,
            current_rows=self._current_rows,
            unasked_webhooks=None if _ABOUT_EVENTS.search(text) else self._webhook_rows,
            exact_name=names.by_name(collection, text),
            least_cosine=CHANCE_COSINE if is_gibberish else 0,
        )

    def _word_signals(self, intent: Intent, service: NamedService) -> dict[str, Signal]:
        collection, signals = self._collection, dict[str, Signal]()
        # An operation is no better for mentioning its provider, and a rival's is no answer.
        kept = 1 - service.provider_nameness * (collection.level == "operation")
        factors = list(zip(intent.words, kept.tolist(), strict=True))
        words: Words | None = None
        if terms := self._terms.of_tokens(_weighted_tokens(factors)):
            clauses = [
                [each for each in factors if each[0].clause == n]
                for n in range(len(intent.clauses))
            ]
            if len(clauses := list(filter(None, clauses))) > 1:
                parts = [self._terms.of_tokens(_weighted_tokens(clause)) for clause in clauses]
                words = signals["words"] = Clauses(collection.postings, terms, parts)
            else:
                words = signals["words"] = Words(collection.postings, terms)
        if collection.usage and self._usage_terms:
            own = (sense for word in intent.words for sense in word.senses)
            if used := self._usage_terms.of_tokens(own):
                signals["usage"] = Votes(collection.usage, used, words.best_score() if words else 0)
        return signals

    def _meaning(self, intent: Intent, service: NamedService, encoder: Encoder) -> TextMeaning:
        stored = self._collection.sentence_vectors
        assert stored, "there is an encoder only beside vectors"
        clauses, services = intent.clauses, None
        if self._collection.level == "operation":
            # A provider's name would drown what is asked of it.
            names = service.provider_words()
            clauses = [without_names(clause, names) for clause in clauses]
            if of_services := self._index.collections["service"].sentence_vectors:
                services = of_services, self.subjects.service_of
        return TextMeaning(stored, encoder.query_vectors(clauses), encoder.baseline, services)


def _is_word(encoder: Callable[[], Encoder] | None, usage: Terms | None, token: Token) -> bool:
    """The encoder's vocabulary serves as a dictionary, and so do the texts of past uses."""
    return bool((encoder and encoder().knows(token.word)) or (usage and usage.knows(token.term)))


def _weighted_tokens(words: Sequence[tuple[Word, float]]) -> Iterator[tuple[Token, float]]:
    for word, factor in words:
        factor = max(factor, _LEAST_WEIGHT)
        yield from ((token, factor * strength) for token, strength in word.senses)
        yield from ((token, factor * _SYNONYM_WEIGHT) for token in word.synonyms)


def _context(intent: Intent, service: NamedService) -> dict[str, float]:
    words = intent.words
    return {
        "request length": len(words) ** -0.5,
        "request weight": sum([word.weight for word in words]) ** 0.5,
        "names a service": max([word.nameness for word in words]),
        "looks like a name": max([word.weight * word.looks_like_name for word in words]),
        "names a provider": float(service.provider_nameness.max()),
        "word in no title": max([word.weight * (not word.terms) for word in words]),
        "has a verb": bool(intent.actions),
        "unknown words": (len(intent.unknown) - len(intent.corrections)) / len(words),
    }
