"""The signals of a text."""

from collections.abc import Callable
from itertools import chain

from apikin_core.rank import weights
from apikin_core.rank.signals import Evidence, Signal, meaning, names
from apikin_core.rank.signals.usage import Votes
from apikin_core.rank.signals.words import Clauses, Words
from apikin_core.search.terms import Terms
from apikin_core.store.layout import Collection
from apikin_core.text.analyzer import tokens
from apikin_core.text.clauses import clauses_of
from apikin_core.text.encoder import Encoder


class TextEvidence:
    def __init__(
        self, collection: Collection, terms: Terms, encoder: Callable[[], Encoder]
    ) -> None:
        self._collection = collection
        self._terms = terms
        self._encoder = encoder
        usage = collection.usage
        self._usage_terms = usage and Terms(usage.vocabulary, usage.postings)

    def gather(self, text: str) -> tuple[list[Evidence], tuple[str, ...]]:
        """The evidence, and the words that nothing in the index has."""
        collection, clauses = self._collection, clauses_of(text)
        by_clause = list(filter(None, map(tokens, clauses)))
        typed = list(chain(*by_clause))
        terms, unknown = self._terms.of_tokens(typed)
        signals: dict[str, Signal] = {}
        words: Words | None = None
        if terms and len(by_clause) > 1:
            parts = [self._terms.of_tokens(found)[0] for found in by_clause]
            words = signals["words"] = Clauses(collection.postings, terms, parts)
        elif terms:
            words = signals["words"] = Words(collection.postings, terms)
        if collection.usage and self._usage_terms:
            used, unused = self._usage_terms.of_tokens(typed)
            unknown = tuple(filter(set(unused).__contains__, unknown))
            if used:
                signals["usage"] = Votes(collection.usage, used, words.best_score() if words else 0)
        if collection.sentence_vectors and typed:
            least = 0 if signals else meaning.CHANCE_COSINE
            vectors = self._encoder().query_vectors(clauses)
            vectors[1:] *= weights.CLAUSE_MEANING
            signals["meaning"] = meaning.Meaning(collection.sentence_vectors, vectors, least)
        if titled := names.by_title(collection, typed):
            signals["title"] = titled
        if named := names.by_name(collection, text):
            signals["name"] = named
        length = sum([term.weight for term in terms]) + weights.UNKNOWN_WORD * len(unknown)
        scale = max(length, 0.5) ** -weights.LENGTH_DISCOUNT
        weight = weights.TEXT
        if "usage" in signals and "meaning" in signals:
            weight = weight | {"usage": weight["usage"] * weights.USAGE_BESIDE_MEANING}
        return [Evidence(name, scale * weight[name], s) for name, s in signals.items()], unknown
