"""Which items are as they were, and whether few enough have changed to keep what was learnt."""

from dataclasses import dataclass

import numpy as np

from apikin_builder.read.corpus import Corpus
from apikin_builder.read.notes import CatalogueNotes, EarlierReading
from apikin_core.arrays import Ints, Mask
from apikin_core.catalog.model import Level
from apikin_core.store.layout import Collection, Index

MAX_DRIFT = 0.1  # the share of a level that may change, over all rebuilds, before it is relearnt


@dataclass(frozen=True, slots=True)
class Changes:
    """From one level of the previous index to the same level of the new."""

    before: Collection
    old_rows: Ints  # for each item, its row before, or -1 if it is new or changed
    share: float  # of the items that came, went or changed in this build
    drift: float  # the sum of those shares since the level was learnt in full

    @property
    def changed(self) -> Mask:
        return self.old_rows < 0

    def new_rows(self) -> Ints:
        """For each row before, its row now, or -1 if it is gone or changed."""
        rows = np.full(self.before.size, -1, np.int32)
        same = np.flatnonzero(~self.changed)
        rows[self.old_rows[same]] = same
        return rows


def find_changes(
    previous: Index, earlier: EarlierReading, corpora: dict[Level, Corpus], notes: CatalogueNotes
) -> dict[Level, Changes]:
    """Of the levels that need not be relearnt."""
    assert previous.build_state
    if corpora.keys() != earlier.corpora.keys():
        return {}
    unread = {notes.files[key].name for key in notes.reused}
    rows = {level: _old_rows(earlier.corpora[level], c, unread) for level, c in corpora.items()}
    if "operation" in corpora:  # a service is indexed by its operations' words too
        cards = corpora["operation"].cards
        owners = {cards[row].service for row in np.flatnonzero(rows["operation"] < 0)}
        rows["service"][[service in owners for service in corpora["service"].ids]] = -1
    found = {}
    for level, old_rows in rows.items():
        before = previous.collections[level]
        share = 1 - int((old_rows >= 0).sum()) / max(before.size, len(old_rows))
        if (drift := previous.build_state.drift[level] + share) <= MAX_DRIFT:
            found[level] = Changes(before, old_rows, share, drift)
    return found


def _old_rows(old: Corpus, new: Corpus, unread: set[str]) -> Ints:
    """An item of a file that was read again may be the same nonetheless."""
    row_of = {card.id: row for row, card in enumerate(old.cards)}
    rows = [row_of.get(card.id, -1) for card in new.cards]
    for row, before in enumerate(rows):
        if before >= 0 and new.sources[row] not in unread:
            now, then = (
                (each.cards[n], each.outlines[n], each.services[n].provider, bytes(each.records[n]))
                for each, n in ((new, row), (old, before))
            )
            rows[row] = before if now == then else -1
    return np.array(rows, np.int32)
