"""Who is named: a request's words among the names of an item's service."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.compiled import subkernel
from apikin_core.search.intent import Intent
from apikin_core.search.parsed import Senses, SubjectArrays
from apikin_core.search.service_names import NAME_KINDS
from apikin_core.search.words import IS_VERB, LOOKS_LIKE_NAME

FEATURES = ("provider named", "path named", "named with a cue", "name asked for")

_LEAST_NAMENESS = 0.35  # of a word that is taken to name a service
_PROVIDER_NAMENESS = 0.45
_NEARLY_BEST = 0.7  # services that are named this well, beside the best, are searched too
_SURENESS = (1.0, 0.9, 0.9, 0.8, 0.6)  # of each of NAME_KINDS
_PROVIDER, _FILE, _PATH, _, _DESCRIPTION = range(len(NAME_KINDS))
_BY_PROVIDER, _BY_PATH, _WITH_CUE, _ASKED_FOR = range(len(FEATURES))


class Naming(NamedTuple):
    """Only services known by a word of the request get a place. Place 0 is for the rest."""

    place_of: Ints  # for each service
    services: Ints  # for each place
    bears: Floats  # places × words: whether the word is a name of the service
    names: Floats  # places × words: how surely the word names it
    best: Floats  # for each place, the greatest of those
    features: Floats  # places × FEATURES
    provider_nameness: Floats  # for each word, how surely it is some provider's own name


@subkernel
def naming_of(subjects: SubjectArrays, senses: Senses) -> Naming:
    starts, words, count = subjects.named_starts, len(senses.weights), 1
    place_of = np.zeros(len(subjects.name_totals), np.int32)
    services = np.empty(len(place_of) + 1, np.int32)
    for slot, term in enumerate(senses.terms):
        if term and _is_direct(senses.direct, senses.places[slot]):
            for cell in range(starts[term], starts[term + 1]):
                service = subjects.named[cell]
                if not place_of[service]:
                    place_of[service], services[count] = count, service
                    count += 1
    naming = Naming(
        place_of,
        services[:count],
        np.zeros((count, words), np.float32),
        np.zeros((count, words), np.float32),
        np.zeros(count, np.float32),
        np.zeros((count, len(FEATURES)), np.float32),
        np.zeros(words, np.float32),
    )
    for slot, term in enumerate(senses.terms):
        for word in range(words * (term != 0)):
            strength = senses.direct[senses.places[slot], word]
            if strength:
                _add_name(naming, subjects, term, word, strength, senses.marks[word])
    for place in range(1, count):
        total = max(subjects.name_totals[services[place]], 1e-6)
        naming.features[place, _ASKED_FOR] = min(naming.features[place, _ASKED_FOR] / total, 1)
    return naming


@subkernel
def _is_direct(direct: Floats, term: int) -> bool:
    total = 0.0
    for word in range(direct.shape[1]):
        total += direct[term, word]
    return total > 0


@subkernel
def _add_name(
    naming: Naming, subjects: SubjectArrays, term: int, word: int, strength: float, marks: int
) -> None:
    """To each service that is known by the term."""
    nameness = 0.0 if marks & IS_VERB else strength * subjects.nameness[term]
    features, cued = naming.features, marks & LOOKS_LIKE_NAME
    for cell in range(subjects.named_starts[term], subjects.named_starts[term + 1]):
        place, kind = naming.place_of[subjects.named[cell]], int(subjects.name_kinds[cell])
        # A product's file is named after it, but so is that of `search.json`: there must be a cue.
        kind = _PROVIDER if kind == _FILE and cued else kind
        sure, own = nameness * _SURENESS[kind], kind < _DESCRIPTION
        naming.bears[place, word] = max(naming.bears[place, word], strength * (0.5 + 0.5 * own))
        naming.names[place, word] = max(naming.names[place, word], sure)
        naming.best[place] = max(naming.best[place], sure)
        if kind <= _PATH:
            column = _BY_PROVIDER if kind == _PROVIDER else _BY_PATH
            features[place, column] = max(features[place, column], nameness * nameness)
        if kind == _PROVIDER:
            naming.provider_nameness[word] = max(naming.provider_nameness[word], nameness)
        if cued:
            features[place, _WITH_CUE] = max(features[place, _WITH_CUE], sure)
        features[place, _ASKED_FOR] += nameness * nameness * own


@subkernel
def named_places(naming: Naming) -> Mask:
    """For each place, whether it is among the services that a naming word fits best."""
    names = naming.names
    totals, chosen = np.zeros(len(names), np.float32), np.zeros(len(names), np.bool_)
    for place in range(len(names)):
        for word in range(names.shape[1]):
            totals[place] += names[place, word]
    for word in range(names.shape[1]):
        surest, best = 0.0, 0.0
        for place in range(len(names)):
            surest = max(surest, names[place, word])
            best = max(best, totals[place] * (names[place, word] > 0))
        for place in range(len(names) if surest >= _LEAST_NAMENESS else 0):
            chosen[place] |= names[place, word] > 0 and totals[place] >= _NEARLY_BEST * best
    return chosen


@subkernel
def fill(table: Floats, first: int, rows: Ints, service_of: Ints, naming: Naming) -> None:
    for column, row in enumerate(rows):
        place = naming.place_of[service_of[row]]
        for feature in range(len(FEATURES)):
            table[first + feature, column] = naming.features[place, feature]


def provider_words(intent: Intent, naming: Naming) -> set[str]:
    """The words that surely name a provider, unless the request has no others."""
    sure = [nameness > _PROVIDER_NAMENESS for nameness in naming.provider_nameness.tolist()]
    return set() if all(sure) else {word.text for word in compress(intent.words, sure)}


def explain(
    intent: Intent, naming: Naming, services: Ints, explanations: Sequence[Explanation]
) -> None:
    is_name = naming.names.take(naming.place_of.take(services), axis=0) >= _LEAST_NAMENESS
    for why, marks in zip(explanations, is_name.tolist(), strict=True):
        why.service = " ".join(dict.fromkeys(word.text for word in compress(intent.words, marks)))
