"""Whether two operations do the same job. Likeness is not enough: `delete` is much like `create`.

    sameness = agreement of actions × subject^⅓ × support^⅔

The subject is the cosine of the words that name the two. Support is a mean over whatever else
either has: inputs, outputs, prose and sentence vectors. Neither can make up for the other.
"""

import math
import re
from collections.abc import Callable, Container, Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from typing import NamedTuple

from apikin_core.answer import Explanation, WishMatch
from apikin_core.arrays import Floats
from apikin_core.catalog.model import Item, Operation, Parameter
from apikin_core.overlap.actions import CLASS_OF, NEVER_SUBJECTS, Action, action_of, agreement
from apikin_core.overlap.synonyms import usual_term
from apikin_core.search.vectors import stored_vector
from apikin_core.store.layout import Collection, Vocabulary
from apikin_core.store.records import unpack_record
from apikin_core.text.analyzer import chunk_tokens

DEFAULT_MIN_SCORE = 0.45
_SUBJECT_POWER = 1 / 3
_NAMES_ALONE = 0.5  # the support of two operations that have nothing but names
_PRIOR = 0.3  # the weight of that guess
_FORGIVING_POWER = 3
_PART_OF = 0.7  # what is left of the score when one acts on a part of the other's subject
_NESTED = 0.5  # a nested field, beside a parameter
_PARENT = 0.4  # a path's earlier segments, beside its last
_UNRELATED = 0.3  # the cosine of sentence vectors that counts as nothing
_RARE = 6.0  # rarity counts up to here, so that one brand name does not decide
_PROSE_CHARACTERS = 300
_NAMES = 40  # of parameters and fields, on each side
_CACHED_JOBS = 8_192
_CACHED_NAMES = 32_768
_NOT_A_WORD = re.compile(r"\{[^}]*\}|\bv\d[\w.]*|\bapi\b")

Bag = dict[str, float]  # terms, with weights of unit length


class Job(NamedTuple):
    action: Action
    subject: Bag
    head: str  # the last term of the path, or else of the name: what is acted on
    parts: dict[str, Bag]
    vector: Floats | None


class Verdict(NamedTuple):
    score: float
    action: float
    cosines: dict[str, float]


class Jobs:
    """Reads operations as jobs. It remembers the latest, so each search has its own."""

    def __init__(self, collection: Collection) -> None:
        self._vocabulary = collection.vocabulary
        weight_of = lru_cache(_CACHED_NAMES)(partial(_weight, collection.vocabulary))
        self._weighted = lru_cache(_CACHED_NAMES)(partial(_weighted, weight_of))
        self._collection = collection
        self._stored: dict[int, Job] = {}

    def at(self, row: int) -> Job:
        if row not in self._stored:
            if len(self._stored) == _CACHED_JOBS:
                del self._stored[next(iter(self._stored))]
            vectors = self._collection.sentence_vectors
            item = unpack_record(self._collection.records[row], Operation)
            self._stored[row] = self.of(item, stored_vector(vectors, row) if vectors else None)
        return self._stored[row]

    def of(self, item: Item, vector: Floats | None) -> Job:
        method, _, path = item.id.partition("#")[2].partition(" ")
        *parents, last = _NOT_A_WORD.sub("", path).replace("/", " ").split() or [""]
        name = "" if path and item.name.endswith(path) else item.name
        title = item.summary or item.description[:_PROSE_CHARACTERS].partition(". ")[0]
        subject: Bag = {}
        for chunks, share in (([name], 1), (title.split(), 1), ([last], 1), (parents, _PARENT)):
            for term, weight in self._bag(chunks[:_NAMES]).items():
                subject[term] = subject.get(term, 0) + share * weight
        action = action_of(name, title, method, path)
        # `query` and `issue` are verbs too, so only those that were used as verbs are dropped.
        subject = _without(subject, action.verbs | NEVER_SUBJECTS) or subject
        prose = self._bag(item.description[:_PROSE_CHARACTERS].split())
        parts = {
            "inputs": self._side(item.inputs),
            "outputs": self._side(item.outputs),
            "description": _without(prose, CLASS_OF),
        }
        head = next((term for term in reversed(self._bag([last or name])) if term in subject), "")
        units = {part: _unit(bag) for part, bag in parts.items()}
        return Job(action, _unit(subject), head, units, vector)

    def explain(self, job: Job, other: Job, verdict: Verdict) -> Explanation:
        total = sum(verdict.cosines.values()) or 1
        wishes = [WishMatch("action", str(job.action), str(other.action), verdict.action)]
        for side in ("inputs", "outputs"):
            ours, theirs = job.parts[side], other.parts[side]
            if closeness := verdict.cosines.get(side):
                wanted, found = (", ".join(self._shared(ours, bag)) for bag in (ours, theirs))
                wishes.append(WishMatch(side, wanted, found, round(closeness, 4)))
        return Explanation(
            signals={part: cosine / total for part, cosine in verdict.cosines.items() if cosine},
            words=self._shared(job.subject, other.subject),
            wishes=wishes,
        )

    def _shared(self, one: Bag, other: Bag, count: int = 5) -> list[str]:
        shared = sorted(one.keys() & other, key=lambda term: (-one[term] * other[term], term))
        numbers = {term: self._vocabulary.terms.find(term) for term in shared[:count]}
        return [term if n is None else self._vocabulary.words[n] for term, n in numbers.items()]

    def _bag(self, chunks: Iterable[str]) -> Bag:
        bag: Bag = {}
        for weighted in map(self._weighted, chunks):
            bag |= weighted
        return bag

    def _side(self, parameters: Sequence[Parameter]) -> Bag:
        nested = islice(chain.from_iterable(each.fields for each in parameters), _NAMES)
        bag = {term: _NESTED * weight for term, weight in self._bag(nested).items()}
        return bag | self._bag(parameter.name for parameter in parameters[:_NAMES])


def judge(one: Job, other: Job) -> Verdict:
    cosines = {
        part: _cosine(ours, other.parts[part])
        for part, ours in one.parts.items()
        if ours or other.parts[part]
    }
    if one.vector is not None and other.vector is not None:
        nearness = (float(one.vector @ other.vector) - _UNRELATED) / (1 - _UNRELATED)
        cosines["meaning"] = min(max(nearness, 0), 1)
    subject = _cosine(one.subject, other.subject)
    # A draft may leave parts out. Where the names all but agree, that does not count against it.
    unstated = sum(not one.parts.get(part, True) for part in cosines)
    counted = len(cosines) - unstated * subject**_FORGIVING_POWER
    support = (_PRIOR * _NAMES_ALONE + sum(cosines.values())) / (_PRIOR + counted)
    cosines["subject"] = subject
    action = agreement(one.action, other.action)
    score = action * subject**_SUBJECT_POWER * support ** (1 - _SUBJECT_POWER)
    if one.head and other.head and (one.head in other.subject) != (other.head in one.subject):
        score *= _PART_OF  # a project's file is not the project
    return Verdict(score, action, cosines)


def _weighted(weight_of: Callable[[str], float], chunk: str) -> Bag:
    found = [usual_term(token.term) for token in chunk_tokens(chunk) if not token.compound]
    return {term: weight_of(term) for term in found}


def _weight(vocabulary: Vocabulary, term: str) -> float:
    number = vocabulary.terms.find(term)
    return 1 + (_RARE if number is None else min(float(vocabulary.rarity[number]), _RARE))


def _without(bag: Bag, unwanted: Container[str]) -> Bag:
    return {term: weight for term, weight in bag.items() if term not in unwanted}


def _unit(bag: Bag) -> Bag:
    length = math.hypot(*bag.values())
    return {term: weight / length for term, weight in bag.items()}


def _cosine(one: Bag, other: Bag) -> float:
    return min(math.fsum([one[term] * other[term] for term in one.keys() & other.keys()]), 1)
