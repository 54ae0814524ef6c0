"""Cuts a task into the steps that each ask for something."""

import re
from itertools import takewhile

from apikin_core.text.analyzer import plain_word, stem
from apikin_core.text.clauses import MAX_CLAUSES, clauses_of
from apikin_core.text.lexicon import VERBS
from apikin_core.text.stopwords import STOP_WORDS
from apikin_core.text.verbs import verbs_of

_JOINT = re.compile(r"(?:,|\sand)\s+(?=(\w+)\s+(\w+))")
_LEAD_IN = frozenset(
    (
        "want",
        "need",
        "like",
        "help",
        "please",
        "also",
        "finally",
        "next",
        "first",
        "id",
        "lastly",
        "additionally",
    )
)
_OPENS_OBJECT = frozenset(("a", "an", "the", "it", "them", "my", "its", "their"))


def steps_of(text: str) -> list[str]:
    """Clauses that only give context are left out. If none asks, the whole text is the step."""
    parts = [part for clause in clauses_of(text) for part in _at_verbs(clause)]
    return [part.strip(" ,") for part in parts if _asks(part)][:MAX_CLAUSES] or [text]


def _at_verbs(clause: str) -> list[str]:
    """`find a song and play it` is two steps, and `find songs and albums` one."""
    parts, start = [], 0
    for joint in _JOINT.finditer(clause):
        word = joint[1].lower()
        if (stem(word),) in VERBS or (joint[2] in _OPENS_OBJECT and word not in STOP_WORDS):
            parts.append(clause[start : joint.start()])
            start = joint.end()
    return [*parts, clause[start:]]


def _asks(part: str) -> bool:
    """A question or a command, and not a description such as `the map lets you find shops`."""
    words = list(map(plain_word, part.split()))
    if len(words) < 2:
        return False
    opening = len(list(takewhile(lambda word: word in STOP_WORDS or word in _LEAD_IN, words)))
    return words[1] == "it" or any(
        min(verb.places, default=0) + start <= max(opening, start)
        for start in (0, 1)
        for verb in verbs_of(words[start:], list(map(stem, words[start:])))
    )
