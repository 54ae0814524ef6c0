"""Whether two operations do the same job, as a chance. `delete` is like `create`, but not the same.

The chance is the product of two logistic models, so that neither can make up for the other: one
asks whether action and subject agree, and one whether the two are alike in all else. Each has one
set of weights by words and one with sentence vectors.
`python -m benchmarks.overlap.fit` writes them. A draft's description and fields can only raise
the chance: each feature that reads them grows with them, and has a weight of 0 or more.
"""

import csv
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.resources import files
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import Floats, Ints, Mask, best_first, union
from apikin_core.catalog.model import Item, Service
from apikin_core.search import job_kernels, vectors
from apikin_core.search.ids import service_rows
from apikin_core.search.jobs import TRAITS, UNKNOWN_RARITY, WEIGHT_UNIT, effects_of, jobs_of
from apikin_core.search.standing import STANDING
from apikin_core.store.layout import Collection, Index, Jobs, Subjects
from apikin_core.text.analyzer import terms
from apikin_core.text.encoder import Encoder
from apikin_core.text.fields import fields_of
from apikin_core.text.job import BOILERPLATE, wording_of
from apikin_core.text.lexicon import ACTION, SYNONYMS, Phrase
from apikin_core.text.outline import outline_of
from apikin_core.text.passages import passage_of

# The chance from which two operations count as doing the same job. At this, about a tenth of the
# `fit` drafts' new operations raise an alarm against APIs.guru.
SAME_JOB = 0.35
WEIGHTS_FILE = "same_job_weights.csv"
# These change chances, but not their order.
_CONTEXT = ("agreement bias", "likeness bias", "rare subject", "indexed")
_STANDING = ("inputs", "prose", "service size")  # of the other operation
_MEANING = ("meaning", "in their field")
FEATURES = (*_CONTEXT, *job_kernels.FEATURES, *_STANDING, *_MEANING)
CANDIDATES = 96  # by subject, and as many by meaning

_BY_SYNONYM = 0.7
_DETAIL_CHARACTERS = 4_000  # of each field of a draft
_NO_API = -1
_WORD_COLUMNS = slice(len(_CONTEXT), len(_CONTEXT) + len(job_kernels.FEATURES))
_STANDING_COLUMNS = list(map(STANDING.index, _STANDING))
_OBJECT, _ACTIONS, _EFFECTS, _FORM = map(TRAITS.index, ("first role", "actions", "effects", "form"))


class Job(NamedTuple):
    """One operation, in the terms of the collection that it is compared with."""

    terms: Ints  # those that stand for the words of its subject
    word_of: Ints  # beside `terms`
    strengths: Floats  # beside `terms`: less than 1 for a synonym
    word_weights: Floats
    object_word: int  # the place of the word for what is acted on, or -1
    traits: Ints  # as stored
    details: Ints  # its other terms too, ascending
    vectors: Floats | None  # of its passage and, for a draft, of its title alone
    indexed: bool  # a draft's details are all its terms, and an indexed item's only its keywords

    @property
    def actions(self) -> int:
        return int(self.traits[_ACTIONS])

    @property
    def is_boilerplate(self) -> bool:
        return bool(self.traits[_FORM] & BOILERPLATE)


def _load() -> tuple[list[str], Floats]:
    _, *rows = csv.reader(files(__package__).joinpath(WEIGHTS_FILE).read_text("utf-8").splitlines())
    table = {feature: (signal, *weights) for signal, feature, *weights in rows}
    weights = np.array([table[feature][1:] for feature in FEATURES], np.float32)
    return [table[feature][0] for feature in FEATURES], weights.T


SIGNALS, WEIGHTS = _load()  # the first row of weights is by words, and the second with vectors
_AGREEMENT = np.isin(SIGNALS, ("action", "subject")) | (np.array(FEATURES) == "agreement bias")
FACTORS = np.array([_AGREEMENT, ~_AGREEMENT])  # which features each of the two models reads


class SameJob:
    """Compares jobs with one collection's items. It is safe across threads."""

    def __init__(
        self,
        index: Index,
        collection: Collection,
        subjects: Callable[[], Subjects],
        encoder: Callable[[], Encoder],
    ) -> None:
        self.collection = collection
        self._index = index
        self._subjects = subjects
        self._encoder = encoder
        self._services = index.collections["service"]
        self._vectors = collection.sentence_vectors

    @cached_property
    def jobs(self) -> Jobs:
        return jobs_of(self._index, self.collection, self._subjects())

    @cached_property
    def service_of(self) -> Ints:
        return service_rows(self.collection.level, self._index.operations_of)

    @cached_property
    def api_of(self) -> Ints:
        """An API is a service with all its versions."""
        return self._services.versions.group.take(self.service_of)

    @cached_property
    def _callable(self) -> Mask:
        """Nobody can call a webhook, so it does nobody's job."""
        return ~np.isin(np.arange(self.collection.size), list(self.collection.webhooks))

    @cached_property
    def _shown(self) -> Ints:
        """For each item, the version to show. Of equals, and in an older index, the first."""
        group, preferred = self.collection.versions.group, self.collection.versions.preferred
        first, places = np.unique(group, return_index=True, return_inverse=True)[1:]
        return (first if preferred is None else preferred.take(first)).take(places)

    @cached_property
    def current(self) -> Mask:
        """What can be called, in the version to show."""
        current: Mask = self._callable & (self._shown == np.arange(self.collection.size))
        return current

    def current_among(self, admitted: Mask | None) -> Mask:
        """As `current`, but another version stands in where the one to show is not admitted."""
        if admitted is None:
            return self.current
        found, rest = (
            admitted & self.current,
            (admitted & self._callable & ~self.current).nonzero()[0],
        )
        shown = self._shown.take(rest)
        hidden = ~found.take(shown)
        found[rest[hidden][np.unique(shown[hidden], return_index=True)[1]]] = True
        return found

    def api_at(self, row: int) -> int:
        return int(self.api_of[row])

    def job_at(self, row: int) -> Job:
        jobs, collection = self.jobs, self.collection
        span = slice(*jobs.terms.starts[row : row + 2].tolist())
        numbers = jobs.terms.values[span].tolist()
        return Job(
            *self._senses(collection.vocabulary.spellings.take(numbers), numbers),
            jobs.weights[span] * np.float32(1 / WEIGHT_UNIT),
            _place(numbers, int(jobs.traits[row, _OBJECT])),
            jobs.traits[row].copy(),
            np.sort(np.concatenate([collection.keywords.terms[row], jobs.terms.values[span]])),
            vectors.stored_vector(self._vectors, row)[None] if self._vectors else None,
            indexed=True,
        )

    def job_of(self, item: Item, service: Service) -> Job:
        """That of an item that need not be in the index."""
        find, rarity = self.collection.vocabulary.terms.find, self.jobs.rarity
        subject, verb, roles, actions, form = wording_of(
            outline_of(item, service),
            " ".join(service.attributes.get("provider", ())),
            lambda term: UNKNOWN_RARITY if (n := find(term)) is None else float(rarity[n]),
        )
        words = list(subject)
        numbers = [-1 if not term or (n := find(term)) is None else n for term in (verb, *roles)]
        traits = *numbers, actions, effects_of(actions), form
        texts = (" ".join(field)[:_DETAIL_CHARACTERS] for field in fields_of(item, service))
        details = {find(term) for term in set(chain.from_iterable(map(terms, texts)))}
        return Job(
            *self._senses(words, list(map(find, words))),
            np.array(list(subject.values()), np.float32),
            _place(words, roles[0]),
            np.array(traits, np.int64),
            np.array(sorted(number for number in details if number is not None), np.int32),
            self._vectors_of(item, service),
            indexed=False,
        )

    def _vectors_of(self, item: Item, service: Service) -> Floats | None:
        """With and without its details, so that they cannot blur a match."""
        passage = passage_of(item, service)
        if not (self._vectors and self._encoder().can_read(passage)):
            return None
        bare = replace(item, description="") if item.summary or item is service else item
        passages = dict.fromkeys([passage, passage_of(bare, _as_service(bare, service))])
        return np.array(list(map(self._encoder().passage_vector, passages)))

    def search(
        self,
        job: Job,
        admitted: Mask,
        own_api: int = _NO_API,
        *,
        count: int = CANDIDATES,
        by_meaning: bool = True,
    ) -> tuple[Ints, Floats]:
        """The admitted rows outside `own_api` that may do the job, the likeliest first."""
        jobs = self.jobs
        rows = job_kernels.likest_subjects(
            job.terms,
            job.strengths * job.word_weights.take(job.word_of),
            job.traits[_EFFECTS],
            jobs.holders.starts,
            jobs.holders.values,
            jobs.holder_weights,
            jobs.holder_effects,
            admitted,
            self.api_of,
            own_api,
            count,
        )
        if by_meaning and self._vectors and job.vectors is not None:
            if own_api != _NO_API:
                admitted = admitted & (self.api_of != own_api)
            rows = union(rows, vectors.nearest(self._vectors, job.vectors, count, admitted))
        return best_first(rows, self.chances(job, rows))

    def chances(self, job: Job, rows: Ints) -> Floats:
        # einsum, unlike BLAS, gives equal items equal sums.
        log_odds = np.einsum("rf,mf->mr", self.features(job, rows), FACTORS * self._weights(job))
        chances: Floats = 1 / (1 + np.exp(-log_odds)).prod(axis=0)
        return chances

    def features(self, job: Job, rows: Ints) -> Floats:
        """Rows × FEATURES."""
        jobs, keywords = self.jobs, self.collection.keywords
        table = np.zeros((len(rows), len(FEATURES)), np.float32)
        table[:, : len(_CONTEXT)] = 1, 1, self.rarity_of(job), job.indexed
        table[:, _WORD_COLUMNS] = job_kernels.word_features(
            rows.astype(np.int64),
            *job[:7],
            jobs.terms.starts,
            jobs.terms.values,
            jobs.weights,
            jobs.traits,
            keywords.terms.starts,
            keywords.terms.values,
            keywords.weights,
        )
        standing = self._subjects().standing.take(rows, axis=0)
        table[:, _WORD_COLUMNS.stop : -len(_MEANING)] = standing[:, _STANDING_COLUMNS]
        if self._vectors and job.vectors is not None:
            cosines = vectors.cosines(self._vectors, job.vectors, rows)
            table[:, -2:] = self._scaled(cosines)[:, None]
            if stored := self._services.sentence_vectors:
                services = self.service_of.take(rows)
                table[:, -1] = self._scaled(vectors.cosines(stored, job.vectors, services))
        return table

    def rarity_of(self, job: Job) -> float:
        """That of its subject's words on average, from 0 to 1."""
        rarities = np.full(len(job.word_weights), UNKNOWN_RARITY, np.float32)
        own = job.strengths == 1
        rarities[job.word_of[own]] = self.jobs.rarity[job.terms[own]]
        return float(rarities @ job.word_weights**2)

    def coherence(self, row: int, others: Ints) -> float:
        """How alike the row's service is to the others' on average: by meaning, or by topics."""
        own, services = self.service_of[row], np.unique(self.service_of.take(others))
        if stored := self._services.sentence_vectors:
            vector = vectors.stored_vector(stored, own)[None]
            return float(self._scaled(vectors.cosines(stored, vector, services)).mean())
        topics = self._services.topic_vectors
        return float((topics[services] @ topics[own]).mean())

    def explain(self, job: Job, rows: Ints) -> list[Explanation]:
        jobs, words, explanations = self.jobs, self.collection.vocabulary.words, []
        ours = set(job.terms.tolist())
        gains = self.features(job, rows) * self._weights(job)
        for row, own_gains in zip(rows.tolist(), gains.tolist(), strict=True):
            sums = dict.fromkeys(SIGNALS, 0.0)
            for signal, gain in zip(SIGNALS, own_gains, strict=True):
                sums[signal] += max(gain, 0) * (signal != "context")
            shared = words.take([term for term in jobs.terms[row].tolist() if term in ours])
            actions = job.actions & int(jobs.traits[row, _ACTIONS])
            total = sum(sums.values())
            why = Explanation({name: gain / total for name, gain in sums.items() if gain}, shared)
            why.action = next((name for name in reversed(ACTION) if ACTION[name] & actions), "")
            why.subject = " ".join(shared)
            explanations.append(why)
        return explanations

    def _weights(self, job: Job) -> Floats:
        weights: Floats = WEIGHTS[int(bool(self._vectors) and job.vectors is not None)]
        return weights

    def _scaled(self, cosines: Floats) -> Floats:
        """The best of each column, where 0 is what the model gives to unrelated texts."""
        baseline = self._index.encoder.baseline if self._index.encoder else 0
        scaled: Floats = ((cosines.max(axis=0) - baseline) / (1 - baseline)).clip(0)
        return scaled

    def _senses(
        self, words: Sequence[str], numbers: Sequence[int | None]
    ) -> tuple[Ints, Ints, Floats]:
        """The first three fields of a `Job`."""
        find = self.collection.vocabulary.terms.find
        senses = {(n, place): 1.0 for place, n in enumerate(numbers) if n is not None}
        phrases: list[tuple[Phrase, list[int]]] = [
            ((word,), [place]) for place, word in enumerate(words)
        ]
        for place, (one, other) in enumerate(pairwise(words)):  # they are in order of weight
            phrases += [((one, other), [place, place + 1]), ((other, one), [place, place + 1])]
        for phrase, places in phrases:
            for token in SYNONYMS.get(phrase, ()):
                if (number := find(token.term)) is not None:
                    for place in places:
                        senses.setdefault((number, place), _BY_SYNONYM)
        found, word_of = np.array(list(senses), np.int32).reshape(-1, 2).T.copy()
        return found, word_of, np.array(list(senses.values()), np.float32)


def _place(values: Sequence[object], value: object) -> int:
    return values.index(value) if value in values else -1


def _as_service(item: Item, service: Service) -> Service:
    return item if isinstance(item, Service) else service
