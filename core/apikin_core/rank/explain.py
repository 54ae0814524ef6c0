"""Says why the default strategy ranked items as it did."""

from collections.abc import Iterator, Sequence

import numpy as np

from apikin_core.arrays import Floats, Ints, best_first, unit_length
from apikin_core.rank.answer import Explanation, OperationMatch
from apikin_core.rank.request import Request
from apikin_core.rank.signals import Evidence
from apikin_core.rank.signals.profile import Wishes
from apikin_core.rank.signals.signature import Signature
from apikin_core.rank.signals.topics import SharedTopics
from apikin_core.rank.signals.words import Words
from apikin_core.rank.terms import Term, merged
from apikin_core.rank.topic_mfi import described_vector, shared_patterns
from apikin_core.store.layout import Index
from apikin_core.store.records import CARD_ID, CARD_NAME

_OPERATIONS_SHOWN = 3


def explain(
    index: Index, request: Request, evidence: Sequence[Evidence], rows: Ints
) -> list[Explanation]:
    collection = request.collection
    explanations = [Explanation(shares) for shares in _shares(evidence, rows)]
    words = [each.signal for each in evidence if isinstance(each.signal, Words)]
    for signal in words:
        shown = collection.vocabulary.words.take([term.number for term in signal.terms])
        for why, places in zip(explanations, signal.matched(rows), strict=True):
            matched = [signal.terms[place].word or shown[place] for place in places]
            why.words = list(dict.fromkeys([*why.words, *matched]))
    if words:
        patterns = shared_patterns(collection, _topic_vector(request, evidence), rows)
        for why, pattern in zip(explanations, patterns, strict=True):
            why.pattern = pattern
    if words and collection.level == "service" and "operation" in index.collections:
        matches = _best_operations(index, merged([signal.terms for signal in words]), rows)
        for why, operations in zip(explanations, matches, strict=False):
            why.operations = operations
    for each in evidence:  # a profile comes last, and so replaces a signature
        if isinstance(each.signal, Signature | Wishes):
            for why, wishes in zip(explanations, each.signal.matches(rows), strict=True):
                why.wishes = wishes
    return explanations


def _shares(evidence: Sequence[Evidence], rows: Ints) -> list[dict[str, float]]:
    parts: dict[str, Floats] = {}
    for name, weight, signal, _ in evidence:
        parts[name] = weight * signal.scores(rows) + parts.get(name, 0)
    table = np.array(list(parts.values()))
    shares = (table / table.sum(axis=0)).T.tolist()
    return [{n: share for n, share in zip(parts, row, strict=True) if share} for row in shares]


def _topic_vector(request: Request, evidence: Sequence[Evidence]) -> Floats:
    for each in evidence:
        if isinstance(each.signal, SharedTopics):
            return each.signal.vector
    if request.seeds:
        return unit_length(request.collection.topic_vectors[list(request.seeds)].sum(axis=0))
    return described_vector(request)


def _best_operations(
    index: Index, terms: Sequence[Term], services: Ints
) -> Iterator[list[OperationMatch]]:
    """By the query's words, looked up among the operations' own terms."""
    collection = index.collections["operation"]
    spellings = index.collections["service"].vocabulary.spellings.take([t.number for t in terms])
    found = [
        term._replace(number=number)
        for term, spelling in zip(terms, spellings, strict=True)
        if (number := collection.vocabulary.terms.find(spelling)) is not None
    ]
    if not found:
        return
    words = Words(collection.postings, found)
    operations = index.operations_of.take(services)
    scores = words.scores(operations.values) / sum(term.weight for term in found)
    for place in range(len(services)):
        own = scores[operations.starts[place] : operations.starts[place + 1]]
        rows, best = best_first(operations[place], own, _OPERATIONS_SHOWN)
        cards = collection.cards.take(rows.tolist())
        yield [
            OperationMatch(card[CARD_ID], card[CARD_NAME], min(score, 1))
            for card, score in zip(cards, best.tolist(), strict=True)
            if score
        ]
