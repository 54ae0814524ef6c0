"""Gathers the signals of a text."""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np

from apikin_core.compiled import stored
from apikin_core.rank.signals import names, service
from apikin_core.rank.signals.meaning import Space
from apikin_core.rank.signals.usage import Votes
from apikin_core.rank.text_kernels import FEATURES, PRIOR_STEPS, Catalogue
from apikin_core.rank.text_match import Encoded, TextMatch
from apikin_core.rank.text_model import weights_for
from apikin_core.search.intent import IntentReader
from apikin_core.search.parsed import SubjectArrays
from apikin_core.search.row_sets import BLOCK
from apikin_core.search.standing import STANDING
from apikin_core.search.subjects import subjects_of
from apikin_core.search.terms import Terms
from apikin_core.search.vectors import Vectors
from apikin_core.store.layout import Collection, Index, Subjects
from apikin_core.text.analyzer import Token
from apikin_core.text.encoder import Encoder
from apikin_core.text.verbs import without_names

_ANY_TEXT = "send a message"
_USUAL_WORDS = 7
CHANCE_COSINE = 0.45  # what a text of no real word may reach by chance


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
    def _catalogue(self) -> Catalogue:
        subjects, size = self.subjects, self._collection.size
        spans = np.tile([size, -1], (len(subjects.name_totals), 1))
        np.minimum.at(spans[:, 0], subjects.service_of, np.arange(size))
        np.maximum.at(spans[:, 1], subjects.service_of, np.arange(size))
        weights = weights_for(_USUAL_WORDS, False)[list(map(FEATURES.index, STANDING))]
        log_odds = subjects.standing.astype(np.float32) @ weights
        priors = ((log_odds - log_odds.min()) * PRIOR_STEPS).clip(0, 255).astype(np.uint8)
        webhooks = list(self._collection.webhooks)
        return Catalogue(
            self._terms.arrays,
            SubjectArrays.of(subjects),
            spans,
            stored(priors, np.uint8),
            stored(np.maximum.reduceat(priors, np.arange(0, size, BLOCK)), np.uint8),
            subjects.standing[:, STANDING.index("superseded")] == 0,
            np.isin(np.arange(size if webhooks else 0), webhooks),
            self._collection.level == "operation",
        )

    @cached_property
    def _space(self) -> Space:
        own, services = (
            self._collection.sentence_vectors,
            self._index.collections["service"].sentence_vectors,
        )
        assert own and self._index.encoder, "there is an encoder only beside vectors"
        rows = self.subjects.service_of if services else np.arange(self._collection.size)
        baseline = float(self._index.encoder.baseline)
        return Space(Vectors.of(own), Vectors.of(services or own), stored(rows, np.int32), baseline)

    def gather(self, text: str, is_sure: Callable[[TextMatch], bool] | None = None) -> TextMatch:
        """The encoder takes most of the time, so it is spared if the match `is_sure` without it."""
        intent = self._reader.read(text)
        if used := self._usage_terms:
            intent.unknown[:] = [token for token in intent.unknown if not used.knows(token.term)]
        match = TextMatch(text, intent, self._catalogue, self._terms)
        match.exact_name = names.by_name(self._collection, text)
        if intent.words:
            match.votes = self._votes(match) if used else None
            encoder = self._encoder and self._encoder()
            if encoder and encoder.can_read(text) and not (is_sure and is_sure(match)):
                match.encoded = self._encoded(match, encoder)
        return match

    def warm_up(self) -> None:
        """Both ways to candidates, since a query takes only one and a small index may take none."""
        self.gather(_ANY_TEXT).candidates(1, None)
        intent = self._reader.read(_ANY_TEXT)
        TextMatch(_ANY_TEXT, intent, self._catalogue, self._terms).scored_candidates(1, None)

    def _votes(self, match: TextMatch) -> Votes | None:
        usage, terms = self._collection.usage, self._usage_terms
        senses = (sense for word in match.intent.words for sense in word.senses)
        if not (usage and terms and (used := terms.of_tokens(senses))):
            return None
        words = match.words()
        return Votes(
            usage,
            terms.search(used),
            float(words.scores(words.candidates(1, None))[0]) if words else 0,
        )

    def _encoded(self, match: TextMatch, encoder: Encoder) -> Encoded:
        intent, clauses = match.intent, match.intent.clauses
        if self._collection.level == "operation":
            # A provider's name would drown what is asked of it.
            named = service.provider_words(intent, match.text.naming)
            clauses = [without_names(clause, named) for clause in clauses] if named else clauses
        is_gibberish = len(intent.unknown) >= len(intent.words) and not (
            intent.corrections or any(encoder.knows(token.word) for token in intent.unknown)
        )
        vectors = encoder.query_vectors(clauses).astype(np.float32)
        return Encoded(self._space, vectors, CHANCE_COSINE if is_gibberish else 0.0)


def _is_word(encoder: Callable[[], Encoder] | None, usage: Terms | None, token: Token) -> bool:
    """The encoder's vocabulary serves as a dictionary, and so do the texts of past uses."""
    return bool((encoder and encoder().knows(token.word)) or (usage and usage.knows(token.term)))
