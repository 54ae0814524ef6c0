"""What is to be done: the request's verb against the item's."""

from collections.abc import Sequence

from apikin_core.answer import Explanation
from apikin_core.arrays import Floats, Ints
from apikin_core.compiled import subkernel
from apikin_core.search.intent import Intent
from apikin_core.text.lexicon import ACTION, EFFECT

FEATURES = (
    *("same action", "other effect", "unasked read", "unasked delete"),
    *("one for a list", "a list for one"),
)

_GET, _LIST, _LISTING = ACTION["get"], ACTION["list"], ACTION["list"] | ACTION["search"]
_READ, _DELETE = EFFECT["read"], EFFECT["delete"]
_EFFECTS = tuple(EFFECT.values())


@subkernel
def fill(table: Floats, first: int, rows: Ints, actions: Ints, wanted: int, has_verb: bool) -> None:
    """A question wants to read, but has no verb."""
    same_effect = 0
    for classes in _EFFECTS:
        same_effect |= classes if classes & wanted else 0
    for place, row in enumerate(rows):
        held = actions[row]
        differs, lists = held & same_effect == 0, held & _LISTING != 0
        reads = (held != 0) & (held & ~_READ == 0)
        table[first, place] = held & wanted != 0
        table[first + 1, place] = differs & (held != 0) & (wanted != 0)
        table[first + 2, place] = reads & has_verb & (wanted & _READ == 0)
        table[first + 3, place] = differs & (held & _DELETE != 0)
        table[first + 4, place] = reads & (not lists) & (wanted == _LIST)
        table[first + 5, place] = reads & lists & has_verb & (wanted == _GET)


def explain(intent: Intent, actions: Ints, explanations: Sequence[Explanation]) -> None:
    for why, held in zip(explanations, actions.tolist(), strict=True):
        why.action = next((said for classes, said in intent.verbs if classes & held), "")
