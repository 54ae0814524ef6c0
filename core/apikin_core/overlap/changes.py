"""What a draft changes of its indexed version."""

from apikin_core.answer import Answer
from apikin_core.catalog.drafts import DraftService
from apikin_core.catalog.model import Item
from apikin_core.overlap.own_version import key_of

# A duplicate is the change's doing only if its score rose by more than this. A fixed typo may
# lift a score just over the threshold.
SCORE_MARGIN = 0.1


def earlier_items(draft: DraftService, indexed: dict[str, Item]) -> list[Item | None]:
    """For each of the draft's items, the indexed one with its key, or a moved one with its name."""
    keys = [key_of(item, draft.service) for item in draft.items]
    kept = set(keys)
    moved = {item.name: item for key, item in indexed.items() if key not in kept}
    return [
        indexed.get(key) or moved.pop(item.name, None)
        for key, item in zip(keys, draft.items, strict=True)
    ]


def is_unchanged(item: Item, earlier: Item) -> bool:
    """One that has moved to another path or method may do another job."""
    fields = ("name", "summary", "description", "inputs", "outputs")
    return item.id.partition("#")[2] == earlier.id.partition("#")[2] and all(
        getattr(item, field) == getattr(earlier, field) for field in fields
    )


def gained(matches: Answer, before: Answer, min_score: float) -> list[int]:
    """The positions of the matches that the earlier operation did not have."""
    had = {
        id_: score
        for position, (card, score) in enumerate(zip(before.cards, before.scores, strict=True))
        for id_ in (card.id, *before.collapsed.get(position, ()))
    }
    return [
        position
        for position, (card, score) in enumerate(zip(matches.cards, matches.scores, strict=True))
        if card.id not in had or had[card.id] < min(min_score, score - SCORE_MARGIN)
    ]


def only(answer: Answer, positions: list[int]) -> Answer:
    places = {old: new for new, old in enumerate(positions)}
    return Answer(
        answer.level,
        answer.strategy,
        [answer.cards[position] for position in positions],
        [answer.scores[position] for position in positions],
        collapsed={places[old]: ids for old, ids in answer.collapsed.items() if old in places},
        explanations=[each for old, each in enumerate(answer.explanations) if old in places],
        deprecated=[places[old] for old in answer.deprecated if old in places],
        webhooks=[places[old] for old in answer.webhooks if old in places],
    )
