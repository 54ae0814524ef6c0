"""Whether two operations do the same job, as a chance. `delete` is like `create`, but not the same.

The model is logistic, with one set of weights by words and one with sentence vectors.
`python -m benchmarks.overlap fit` writes them. A draft's description and fields can only raise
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
from apikin_core.store.layout import Collection, Index, Jobs, Subjects
from apikin_core.text.analyzer import terms
from apikin_core.text.encoder import Encoder
from apikin_core.text.fields import fields_of
from apikin_core.text.job import BOILERPLATE, wording_of
from apikin_core.text.lexicon import ACTION, SYNONYMS
from apikin_core.text.outline import outline_of
from apikin_core.text.passages import passage_of

SAME_JOB = 0.5  # the chance from which two operations count as doing the same job
WEIGHTS_FILE = "same_job_weights.csv"
FEATURES = ("bias", *job_kernels.FEATURES, "meaning", "meaning squared", "same field")
CANDIDATES = 96  # by subject, and as many by meaning

_BY_SYNONYM = 0.7
_DETAIL_CHARACTERS = 4_000  # of each field of a draft
_NO_API = -1
_HEAD, _ACTIONS, _FORM = map(TRAITS.index, ("head", "actions", "form"))


class Job(NamedTuple):
    """One operation, in the terms of the collection that it is compared with."""

    terms: Ints  # those that stand for the words of its subject
    word_of: Ints  # beside `terms`
    strengths: Floats  # beside `terms`: less than 1 for a synonym
    word_weights: Floats
    traits: Ints  # as stored, but the head is a word's place
    details: Ints  # its other terms too, ascending
    vectors: Floats | None  # of its passage and, for a draft, of its title alone
    service_vectors: Floats | None

    @property
    def is_boilerplate(self) -> bool:
        return bool(self.traits[_FORM] & BOILERPLATE)


def _load() -> tuple[list[str], Floats]:
    _, *rows = csv.reader(files(__package__).joinpath(WEIGHTS_FILE).read_text("utf-8").splitlines())
    table = {feature: (signal, *weights) for signal, feature, *weights in rows}
    weights = np.array([table[feature][1:] for feature in FEATURES], np.float32)
    return [table[feature][0] for feature in FEATURES], weights.T


SIGNALS, WEIGHTS = _load()  # the first row of weights is by words, and the second with vectors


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

    def current_among(self, admitted: Mask | None) -> Mask:
        """As `current`, but an old version stands in where the one to show is not admitted."""
        if admitted is None:
            return self.current
        group_of = self.collection.versions.group
        shown = np.zeros(self.collection.size, np.bool_)
        shown[group_of[self.current & admitted]] = True
        return admitted & self._callable & (self.current | ~shown.take(group_of))

    @cached_property
    def current(self) -> Mask:
        """What can be called, in the version to show."""
        versions, rows = self.collection.versions, np.arange(self.collection.size)
        if versions.preferred is None:  # an older index: the first stands for all
            return self._callable & np.isin(rows, np.unique(versions.group, return_index=True)[1])
        current: Mask = self._callable & (versions.preferred == rows)
        return current

    def job_at(self, row: int) -> Job:
        jobs, collection = self.jobs, self.collection
        span = slice(*jobs.terms.starts[row : row + 2].tolist())
        numbers = jobs.terms.values[span].tolist()
        traits = jobs.traits[row].copy()
        traits[_HEAD] = numbers.index(traits[_HEAD]) if traits[_HEAD] in numbers else -1
        own = service = None
        if self._vectors:
            own = vectors.stored_vector(self._vectors, row)[None]
            if stored := self._services.sentence_vectors:
                service = vectors.stored_vector(stored, self.service_of[row])[None]
        return Job(
            *self._senses(collection.vocabulary.spellings.take(numbers), numbers),
            jobs.weights[span] * np.float32(1 / WEIGHT_UNIT),
            traits,
            np.sort(np.concatenate([collection.keywords.terms[row], jobs.terms.values[span]])),
            own,
            service,
        )

    def job_of(self, item: Item, service: Service, service_vectors: Floats | None) -> Job:
        """That of an item that need not be in the index."""
        find, rarity = self.collection.vocabulary.terms.find, self.jobs.rarity
        subject, head, verb, actions, form = wording_of(
            outline_of(item, service),
            " ".join(service.attributes.get("provider", ())),
            lambda term: UNKNOWN_RARITY if (n := find(term)) is None else float(rarity[n]),
        )
        words, verb_number = list(subject), find(verb) if verb else None
        places = words.index(head) if head else -1, -1 if verb_number is None else verb_number
        texts = (" ".join(field)[:_DETAIL_CHARACTERS] for field in fields_of(item, service))
        details = {find(term) for term in set(chain.from_iterable(map(terms, texts)))}
        return Job(
            *self._senses(words, list(map(find, words))),
            np.array(list(subject.values()), np.float32),
            np.array([*places, actions, effects_of(actions), form], np.int64),
            np.array(sorted(number for number in details if number is not None), np.int32),
            self.vectors_of(item, service),
            service_vectors,
        )

    def vectors_of(self, item: Item, service: Service) -> Floats | None:
        """With and without its details, so that they cannot blur a match."""
        passage = passage_of(item, service)
        if not (self._vectors and self._encoder().can_read(passage)):
            return None
        bare = replace(item, description="") if item.summary or item is service else item
        passages = dict.fromkeys([passage, passage_of(bare, _as_service(bare, service))])
        return np.array(list(map(self._encoder().passage_vector, passages)))

    def search(
        self, job: Job, admitted: Mask, own_api: int = _NO_API, *, by_meaning: bool = True
    ) -> tuple[Ints, Floats]:
        """The admitted rows outside `own_api` that may do the job, the likeliest first."""
        jobs, count = self.jobs, CANDIDATES
        rows = job_kernels.likest_subjects(
            job.terms,
            job.strengths * job.word_weights.take(job.word_of),
            job.traits[TRAITS.index("effects")],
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
        log_odds = np.einsum("rf,f->r", self.features(job, rows), self._weights(job))
        chances: Floats = 1 / (1 + np.exp(-log_odds))
        return chances

    def features(self, job: Job, rows: Ints) -> Floats:
        """Rows × FEATURES."""
        jobs, keywords = self.jobs, self.collection.keywords
        table = np.zeros((len(rows), len(FEATURES)), np.float32)
        table[:, 0] = 1
        table[:, 1:-3] = job_kernels.word_features(
            rows.astype(np.int64),
            *job[:6],
            jobs.terms.starts,
            jobs.terms.values,
            jobs.weights,
            jobs.traits,
            jobs.rarity,
            keywords.terms.starts,
            keywords.terms.values,
            keywords.weights,
        )
        if self._vectors and job.vectors is not None:
            meaning = self._scaled(vectors.cosines(self._vectors, job.vectors, rows))
            table[:, -3], table[:, -2], table[:, -1] = meaning, meaning**2, meaning
            if (stored := self._services.sentence_vectors) and job.service_vectors is not None:
                services = self.service_of.take(rows)
                table[:, -1] = self._scaled(vectors.cosines(stored, job.service_vectors, services))
        return table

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
            sums = dict.fromkeys(SIGNALS[1:], 0.0)
            for signal, gain in zip(SIGNALS[1:], own_gains[1:], strict=True):
                sums[signal] += max(gain, 0)
            shared = words.take([term for term in jobs.terms[row].tolist() if term in ours])
            actions = int(job.traits[_ACTIONS] & jobs.traits[row, _ACTIONS])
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
        phrases = [((word,), [place]) for place, word in enumerate(words)]
        for place, (one, other) in enumerate(pairwise(words)):  # they are in order of weight
            phrases += [((one, other), [place, place + 1]), ((other, one), [place, place + 1])]
        for phrase, places in phrases:
            for token in SYNONYMS.get(phrase, ()):
                if (number := find(token.term)) is not None:
                    for place in places:
                        senses.setdefault((number, place), _BY_SYNONYM)
        found, word_of = np.array(list(senses), np.int32).reshape(-1, 2).T.copy()
        return found, word_of, np.array(list(senses.values()), np.float32)


def _as_service(item: Item, service: Service) -> Service:
    return item if isinstance(item, Service) else service
