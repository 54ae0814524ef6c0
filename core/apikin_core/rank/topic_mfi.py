"""Strategy `topic-mfi`: Naïm, Aznag, Durand and Quafafou's method, exactly.

Candidates are the items that share a semantic pattern with the query. They rank by the cosine of
topic vectors. Several seeds, or seeds with a text or a file, intersect.
"""

from collections import Counter
from functools import partial, reduce

import numpy as np

from apikin_core.arrays import Floats, Ints, best_first, distinct, int_lists, unit_length
from apikin_core.errors import QueryError
from apikin_core.rank.answer import Explanation, PatternTopic
from apikin_core.rank.mfi import companions, patterns_within
from apikin_core.rank.request import Ranking, Request, draft_texts
from apikin_core.store.layout import Collection, Patterns
from apikin_core.text.analyzer import Token, tokens
from apikin_core.topics import assigned_topics, documents_of, topic_vectors

_WORTH_SHOWING = 0.15  # a weaker topic is assigned only to make up the number


class TopicMfi:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection

    def rank(self, request: Request) -> Ranking:
        query, collection = request.query, self._collection
        if query.profile or query.unlike or query.diversity:
            raise QueryError("topic-mfi takes no profile, unlike or diversity: use the default")
        found = [companions(collection.patterns.tree, seed) for seed in request.seeds]
        vectors = [collection.topic_vectors[seed] for seed in request.seeds]
        typed = tokens(query.text)
        if query.text.strip() or request.drafts:
            vectors.append(described_vector(request))
            found.append(_pattern_members(collection.patterns, vectors[-1]))
        rows = reduce(partial(np.intersect1d, assume_unique=True), found)
        vector = combined(vectors)
        find = collection.vocabulary.terms.find
        return Ranking(
            tiers=iter([_by_cosine(collection.topic_vectors, request.results_among(rows), vector)]),
            explain=lambda shown: [
                Explanation({"topics": 1.0}, pattern=pattern)
                for pattern in shared_patterns(collection, vector, shown)
            ],
            unknown_terms=tuple(
                t.word for t in dict.fromkeys(typed) if not t.compound and find(t.term) is None
            ),
        )


def rank_by_patterns(patterns: Patterns, vectors: Floats, vector: Floats) -> tuple[Ints, Floats]:
    """The ranking for a topic vector that is not in the index."""
    return _by_cosine(vectors, _pattern_members(patterns, vector), vector)


def combined(vectors: list[Floats]) -> Floats:
    """One topic vector for several inputs. A lone one stays exactly as it is."""
    return vectors[0] if len(vectors) == 1 else unit_length(np.sum(vectors, axis=0))


def described_vector(request: Request) -> Floats:
    """The topic vector of a query's text and file together."""
    texts = [request.query.text, *draft_texts(request.drafts)]
    return infer_vector(request.collection, tokens(" ".join(texts)))


def infer_vector(collection: Collection, found: list[Token]) -> Floats:
    """For an item's own text, this is the vector that the index holds."""
    vocabulary, topics = collection.vocabulary, collection.topics
    counted = Counter(token.term for token in found)
    numbers = {vocabulary.terms.find(term): count for term, count in counted.items()}
    terms = sorted(number for number in numbers if number is not None)
    counts = np.array([numbers[term] for term in terms], np.float32)
    documents = documents_of(topics.slots, vocabulary.rarity, int_lists([terms]), counts)
    vector: Floats = topic_vectors(topics, documents)[0]
    return vector


def shared_patterns(collection: Collection, vector: Floats, rows: Ints) -> list[list[PatternTopic]]:
    """For each row, the assigned topics that it has in common with `vector`, strongest first."""
    assign, words = collection.patterns.assign, collection.topic_summary.words
    wanted = [t for t in assigned_topics(vector, assign).tolist() if vector[t] >= _WORTH_SHOWING]
    held = assigned_topics(collection.topic_vectors.take(rows, axis=0), assign).tolist()
    return [[PatternTopic(t, words[t]) for t in wanted if t in topics] for topics in held]


def _pattern_members(patterns: Patterns, vector: Floats) -> Ints:
    assigned = assigned_topics(vector, patterns.assign if vector.any() else 0)
    within = patterns_within(patterns.lattice, assigned)
    return distinct(patterns.lattice.extents.take(within).values)


def _by_cosine(vectors: Floats, rows: Ints, vector: Floats) -> tuple[Ints, Floats]:
    # vecdot, unlike a matrix product, gives equal rows equal results, so ties are ties.
    cosines = np.vecdot(vectors.take(rows, axis=0), vector)
    return best_first(rows, np.minimum(cosines, 1))
