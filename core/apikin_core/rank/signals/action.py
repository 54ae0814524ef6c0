"""What is to be done: the request's verb against the item's."""

from collections.abc import Sequence

from apikin_core.answer import Explanation
from apikin_core.arrays import Ints, Mask
from apikin_core.rank.request import Request
from apikin_core.rank.signals import Features, Signal
from apikin_core.search.intent import Intent
from apikin_core.store.layout import Subjects
from apikin_core.text.lexicon import ACTION, EFFECT, same_effect

_LISTING = ACTION["list"] | ACTION["search"]


class Action(Signal):
    def __init__(self, subjects: Subjects, intent: Intent) -> None:
        self._held = subjects.actions
        self._wanted = intent.actions
        self._verbs = intent.verbs

    def agrees(self, rows: Ints) -> Mask:
        agrees: Mask = self._held.take(rows) & self._wanted != 0
        return agrees

    def features(self, rows: Ints) -> Features:
        held, wanted = self._held.take(rows), self._wanted
        alike = held & same_effect(wanted) != 0
        reads = (held != 0) & (held & ~EFFECT["read"] == 0)
        lists = held & _LISTING != 0
        has_verb = any(said for _, said in self._verbs)  # a question has none
        return {
            "same action": self.agrees(rows),
            "other effect": ~alike & (held != 0) & bool(wanted),
            "unasked read": reads & (has_verb and not wanted & EFFECT["read"]),
            "unasked delete": (held & EFFECT["delete"] != 0) & ~alike,
            "one for a list": reads & ~lists & (wanted == ACTION["list"]),
            "a list for one": reads & lists & (has_verb and wanted == ACTION["get"]),
        }

    def explain(self, request: Request, rows: Ints, explanations: Sequence[Explanation]) -> None:
        for why, held in zip(explanations, self._held.take(rows).tolist(), strict=True):
            why.action = next((said for actions, said in self._verbs if actions & held), "")
