"""Who is named: a request's words among the names of an item's service."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import Floats, Ints, Mask
from apikin_core.rank.request import Request
from apikin_core.rank.signals import Features, Signal
from apikin_core.search.senses import Senses
from apikin_core.search.service_names import NAME_KINDS
from apikin_core.store.layout import Subjects

LEAST_NAMENESS = 0.35  # of a word that is taken to name a service
_PROVIDER_NAMENESS = 0.45
_NEARLY_BEST = 0.7  # services that are named this well, beside the best, are searched too
_SURENESS = np.array([1, 0.9, 0.9, 0.8, 0.6], np.float32)  # of each of NAME_KINDS
_PROVIDER, _FILE = NAME_KINDS.index("provider"), NAME_KINDS.index("file")
_OWN_KINDS = NAME_KINDS.index("description")


class NamedService(Signal):
    def __init__(self, subjects: Subjects, senses: Senses) -> None:
        self._subjects = subjects
        self._words = words = senses.words
        places, terms = senses.direct.nonzero()
        cells = subjects.named.positions(senses.terms.take(terms))
        # Each entry is a word, one of its terms, and a service that is known by that term.
        word, term = places.take(cells.owners()), terms.take(cells.owners())
        kind = subjects.name_kinds.take(cells.values)
        strength = senses.direct[word, term]
        cued = np.array([each.looks_like_name for each in words])
        is_noun = np.array([not each.is_verb for each in words])
        nameness = strength * subjects.nameness.take(senses.terms.take(term)) * is_noun.take(word)
        # A product's file is named after it, but so is that of `search.json`: there must be a cue.
        kind = np.where((kind == _FILE) & cued.take(word), _PROVIDER, kind)
        # Only those services get a column. The last is for all others.
        services, column = np.unique(subjects.named.values.take(cells.values), return_inverse=True)
        self._column_of = np.full(len(subjects.name_totals), len(services), np.int32)
        self._column_of[services] = np.arange(len(services))

        self._bears, self._naming = np.zeros((2, len(words), len(services) + 1), np.float32)
        np.maximum.at(self._bears, (word, column), strength * np.where(kind < _OWN_KINDS, 1, 0.5))
        np.maximum.at(self._naming, (word, column), nameness * _SURENESS.take(kind))
        by_kind = np.zeros((len(NAME_KINDS), len(services) + 1), np.float32)
        np.maximum.at(by_kind, (kind, column), nameness**2)
        self._best: Floats = self._naming.max(axis=0)
        asked = np.bincount(column, nameness**2 * (kind < _OWN_KINDS), len(services) + 1)
        totals = np.maximum(np.append(subjects.name_totals.take(services), 1), 1e-6)
        self._features = {
            "provider named": by_kind[_PROVIDER],
            "path named": by_kind[[_FILE, NAME_KINDS.index("path")]].max(axis=0),
            "named with a cue": self._naming[cued].max(axis=0, initial=0),
            "name asked for": np.minimum(asked / totals, 1),
        }
        # For each word, how surely it is some provider's own name.
        self.provider_nameness = np.zeros(len(words), np.float32)
        np.maximum.at(self.provider_nameness, word, nameness * (kind == _PROVIDER))

    def provider_words(self) -> set[str]:
        """The words that surely name a provider, unless the request has no others."""
        sure = self.provider_nameness > _PROVIDER_NAMENESS
        return set() if sure.all() else {word.text for word in compress(self._words, sure)}

    def named_rows(self) -> Mask | None:
        """The items of the services that each naming word fits best, if any word names one."""
        naming = self._naming[self._naming.max(axis=1) >= LEAST_NAMENESS]
        if not len(naming):
            return None
        totals = (naming > 0) * self._naming.sum(axis=0)
        chosen = (totals >= _NEARLY_BEST * totals.max(axis=1, keepdims=True)).any(axis=0)
        rows: Mask = chosen.take(self._column_of).take(self._subjects.service_of)
        return rows

    def covered(self, rows: Ints) -> Floats:
        """Words × rows: whether the word is a name of the item's service."""
        return self._bears.take(self._columns(rows), axis=1)

    def strength(self, rows: Ints) -> Floats:
        return self._best.take(self._columns(rows))

    def features(self, rows: Ints) -> Features:
        columns = self._columns(rows)
        return {name: values.take(columns) for name, values in self._features.items()}

    def explain(self, request: Request, rows: Ints, explanations: Sequence[Explanation]) -> None:
        is_name = self._naming.take(self._columns(rows), axis=1) >= LEAST_NAMENESS
        for why, marks in zip(explanations, is_name.T, strict=True):
            why.service = " ".join(
                dict.fromkeys(word.text for word in compress(self._words, marks))
            )

    def _columns(self, rows: Ints) -> Ints:
        return self._column_of.take(self._subjects.service_of.take(rows))
