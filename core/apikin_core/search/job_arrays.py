"""One job, and a collection's jobs, as the arrays that the kernels compare."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from apikin_core.arrays import Bytes, Floats, Ints, grouped
from apikin_core.compiled import kernel, stored
from apikin_core.search.jobs import TRAITS, WEIGHT_UNIT
from apikin_core.store.layout import Collection, Jobs, SentenceVectors, Subjects
from apikin_core.text.job import BOILERPLATE
from apikin_core.text.lexicon import SYNONYMS, Phrase

VERB, FIRST_ROLE, SECOND_ROLE, ACTIONS, EFFECTS, FORM = range(len(TRAITS))
_BY_SYNONYM = 0.7


class Job(NamedTuple):
    """One operation, in the terms of the collection that it is compared with."""

    terms: Ints  # those that stand for the words of its subject
    word_of: Ints  # beside `terms`
    strengths: Floats  # beside `terms`: less than 1 for a synonym
    word_weights: Floats
    object_word: int  # the place of the word for what is acted on, or -1
    traits: Ints  # as stored
    details: Ints  # all its terms or, for an indexed item, its keywords
    vectors: Floats  # of its passage and, for a draft, of its title alone; or none
    rarity: float  # of its subject's words on average, from 0 to 1
    indexed: bool

    @property
    def actions(self) -> int:
        return int(self.traits[ACTIONS])

    @property
    def is_boilerplate(self) -> bool:
        return bool(self.traits[FORM] & BOILERPLATE)


class JobArrays(NamedTuple):
    """`Jobs`, `Keywords` and `SentenceVectors` document most of these."""

    starts: Ints
    terms: Ints
    weights: Bytes
    traits: Ints
    rarity: Floats
    holder_starts: Ints
    holders: Ints
    holder_weights: Bytes
    holder_effects: Bytes
    synonym_starts: Ints
    synonyms: Ints  # of each term
    keyword_starts: Ints
    keywords: Ints
    keyword_weights: Floats
    standing: Ints  # the bits of float16s
    service_of: Ints
    api_of: Ints  # an API is a service with all its versions
    codes: NDArray[np.int8]  # none without sentence vectors
    scales: Floats
    service_codes: NDArray[np.int8]
    service_scales: Floats
    baseline: float  # the cosine of unrelated texts

    @classmethod
    def of(
        cls, jobs: Jobs, subjects: Subjects, own: Collection, services: Collection, baseline: float
    ) -> "JobArrays":
        find = own.vocabulary.terms.find
        pairs = [
            (one, other)
            for phrase, tokens in SYNONYMS.items()
            if len(phrase) == 1 and (one := find(phrase[0])) is not None
            for other in dict.fromkeys(find(token.term) for token in tokens)
            if other not in (None, one)
        ]
        table = np.array(pairs, np.int32).reshape(-1, 2)
        synonyms = grouped(table[:, 0], table[:, 1], len(jobs.rarity))
        return cls(
            stored(jobs.terms.starts, np.int64),
            stored(jobs.terms.values, np.int32),
            stored(jobs.weights, np.uint8),
            stored(jobs.traits, np.int64),
            stored(jobs.rarity, np.float32),
            stored(jobs.holders.starts, np.int64),
            stored(jobs.holders.values, np.int32),
            stored(jobs.holder_weights, np.uint8),
            stored(jobs.holder_effects, np.uint8),
            stored(synonyms.starts, np.int64),
            stored(synonyms.values, np.int32),
            stored(own.keywords.terms.starts, np.int64),
            stored(own.keywords.terms.values, np.int32),
            stored(own.keywords.weights, np.float32),
            stored(subjects.standing.view(np.uint16), np.uint16),
            stored(subjects.service_of, np.int32),
            stored(services.versions.group.take(subjects.service_of), np.int32),
            *_codes(own.sentence_vectors),
            *_codes(services.sentence_vectors),
            float(baseline),
        )


def _codes(vectors: SentenceVectors | None) -> tuple[NDArray[np.int8], Floats]:
    codes, scales = (vectors.codes, vectors.scales) if vectors else (np.empty((0, 0)), np.empty(0))
    return stored(codes, np.int8), stored(scales, np.float32)


def senses_of(words: Sequence[str], find: Callable[[str], int | None]) -> tuple[Ints, Ints, Floats]:
    """The first three fields of a `Job`, for words that need not be in the vocabulary."""
    senses = {(n, place): 1.0 for place, n in enumerate(map(find, words)) if n is not None}
    phrases: list[tuple[Phrase, list[int]]] = [((word,), [n]) for n, word in enumerate(words)]
    for place, (one, other) in enumerate(pairwise(words)):  # they are in order of weight
        phrases += [((one, other), [place, place + 1]), ((other, one), [place, place + 1])]
    for phrase, places in phrases:
        for token in SYNONYMS.get(phrase, ()):
            if (number := find(token.term)) is not None:
                for place in places:
                    senses.setdefault((number, place), _BY_SYNONYM)
    found, word_of = np.array(list(senses), np.int32).reshape(-1, 2).T.copy()
    return found, word_of, np.array(list(senses.values()), np.float32)


@kernel
def job_at(jobs: JobArrays, row: int) -> Job:
    first, words, size = jobs.starts[row], jobs.starts[row + 1] - jobs.starts[row], 0
    subject, others = jobs.terms[first : first + words], jobs.synonym_starts
    for term in subject:
        size += 1 + others[term + 1] - others[term]
    terms, word_of = np.empty(size, np.int32), np.empty(size, np.int32)
    strengths, weights = np.empty(size, np.float32), np.empty(words, np.float32)
    keywords = jobs.keywords[jobs.keyword_starts[row] : jobs.keyword_starts[row + 1]]
    details = np.empty(len(keywords) + words, np.int32)
    for place, term in enumerate(keywords):
        details[words + place] = term
    size, object_word, rarity = 0, -1, 0.0
    for word, term in enumerate(subject):
        weights[word], details[word] = jobs.weights[first + word] / WEIGHT_UNIT, term
        rarity += jobs.rarity[term] * weights[word] * weights[word]
        object_word = word if term == jobs.traits[row, FIRST_ROLE] else object_word
        terms[size], word_of[size], strengths[size] = term, word, 1
        size += 1
        for cell in range(others[term], others[term + 1]):
            terms[size], word_of[size], strengths[size] = jobs.synonyms[cell], word, _BY_SYNONYM
            size += 1
    vectors = np.empty((min(len(jobs.codes), 1), jobs.codes.shape[1]), np.float32)
    for dimension in range(jobs.codes.shape[1]):
        vectors[0, dimension] = jobs.codes[row, dimension] * jobs.scales[row]
    traits = jobs.traits[row].copy()
    return Job(
        terms, word_of, strengths, weights, object_word, traits, details, vectors, rarity, True
    )
