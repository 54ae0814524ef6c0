"""Labels for topics and patterns: the topics' words that best describe their members."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from apikin_core.arrays import Ints
from apikin_core.store.layout import Collection
from apikin_core.text.analyzer import stem

_TOPIC_WORDS = 3
_SAMPLED_MEMBERS = 200
_RANK_DECAY = 0.85  # for each place that a word is down its topic's list
_PLUMBING_WEIGHT = 0.01
_IDENTIFIER = re.compile(r"(.{4,})ids?")  # teamid, if team is a word of the catalogue
# Words of any API, whatever it is about (model-written). They label only where nothing else does.
_PLUMBING = frozenset(
    map(
        stem,
        """
        add amz api arn com count create data default delete desc description empty entity etag
        expand fetch field get guid http https id ids info io item json key kind list ltd maxresults
        meta method name new next nextlink nexttoken number object odata operation page pagesize
        parameter patch post properties put readonly ref remove request resource response result
        return sid set size skip slug string total type uid update uri url uuid value www xml
        """.split(),  # noqa: SIM905
    )
)


class Labeller:
    def __init__(self, collection: Collection) -> None:
        self._keywords = collection.keywords.terms
        self._words = collection.topic_summary.words
        find = collection.vocabulary.terms.find
        self._terms = [np.array([find(stem(w)) or 0 for w in each], int) for each in self._words]
        self._priors = [
            np.array([_prior(rank, word, find) for rank, word in enumerate(each)])
            for each in self._words
        ]

    def label(self, topics: Sequence[int], members: Ints) -> str:
        """`payment, card, refund` for one topic, and `payment and invoice` for several."""
        sample = members[:: len(members) // _SAMPLED_MEMBERS + 1]
        used = np.sort(self._keywords.take(sample).values)
        ranked = [self._best_words(topic, used) for topic in topics]
        if len(ranked) == 1:
            return ", ".join(ranked[0][:_TOPIC_WORDS])
        chosen: list[str] = []
        for words in ranked:
            chosen += [word for word in words if word not in chosen][:1]
        return " and ".join(filter(None, [", ".join(chosen[:-1]), *chosen[-1:]]))

    def _best_words(self, topic: int, used: Ints) -> list[str]:
        terms = self._terms[topic]
        users = used.searchsorted(terms, "right") - used.searchsorted(terms)
        order = np.argsort(-(users + 0.5) * self._priors[topic], kind="stable")
        return [self._words[topic][place] for place in order.tolist()]


def _prior(rank: int, word: str, find: Callable[[str], int | None]) -> float:
    noun = _IDENTIFIER.fullmatch(word)
    plumbing = stem(word) in _PLUMBING or (noun and find(stem(noun[1])) is not None)
    return _RANK_DECAY**rank * (_PLUMBING_WEIGHT if plumbing else 1)
