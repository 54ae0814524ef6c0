"""Topic vectors of queries, and the topics that they share with items."""

from collections import Counter

import numpy as np

from apikin_core.answer import PatternTopic
from apikin_core.arrays import Floats, Ints, int_lists, unit_length
from apikin_core.store.layout import Collection
from apikin_core.text.analyzer import tokens
from apikin_core.topics.inference import assigned_topics, documents_of, topic_vectors

_LEAST_SHOWN_WEIGHT = 0.15  # every item is assigned the same number of topics, however weak


def infer_vector(collection: Collection, text: str) -> Floats:
    """For an item's own text, this is the vector that the index holds."""
    vocabulary, topics = collection.vocabulary, collection.topics
    counted = Counter(token.term for token in tokens(text))
    numbers = {vocabulary.terms.find(term): count for term, count in counted.items()}
    terms = sorted(number for number in numbers if number is not None)
    counts = np.array([numbers[term] for term in terms], np.float32)
    documents = documents_of(topics.slots, vocabulary.rarity, int_lists([terms]), counts)
    vector: Floats = topic_vectors(topics, documents)[0]
    return vector


def combined(vectors: list[Floats]) -> Floats:
    """One topic vector for several inputs. A single one is returned without rounding."""
    return vectors[0] if len(vectors) == 1 else unit_length(np.sum(vectors, axis=0))


def topics_of(collection: Collection, row: int) -> Ints:
    """An item's assigned topics, the strongest first. None if it has no modelled term."""
    vector = collection.topic_vectors[row]
    return assigned_topics(vector, collection.patterns.assign * vector.any())


def shared_patterns(collection: Collection, vector: Floats, rows: Ints) -> list[list[PatternTopic]]:
    """For each row, the assigned topics that it has in common with `vector`, strongest first."""
    assign, words = collection.patterns.assign, collection.topic_summary.words
    assigned = assigned_topics(vector, assign).tolist()
    wanted = [topic for topic in assigned if vector[topic] >= _LEAST_SHOWN_WEIGHT]
    held = assigned_topics(collection.topic_vectors.take(rows, axis=0), assign).tolist()
    return [[PatternTopic(t, words[t]) for t in wanted if t in topics] for topics in held]
