"""For each new or changed operation of a draft, the indexed operations that already do its job."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from apikin_core.answer import Answer
from apikin_core.catalog.drafts import DraftFile, DraftService, read_drafts
from apikin_core.catalog.model import Item
from apikin_core.catalog.reading import Problem
from apikin_core.overlap.changes import SCORE_MARGIN, earlier_items, gained, is_unchanged, only
from apikin_core.overlap.own_version import IndexedServices
from apikin_core.overlap.result import DraftReport, Kind, Location, Notice, Overlap, OwnVersion
from apikin_core.overlap.search import Search
from apikin_core.query import DEFAULT_STRATEGY
from apikin_core.rank.request import Draft
from apikin_core.store.records import card_of

MAX_NOTICES = 1_000  # those that hide operations come first
_COPIED = 0.8  # the share of a namesake's operations at which a draft looks like that service


class DraftCheck:
    """`search_at` gives the call's search with another least score."""

    def __init__(
        self,
        search: Search,
        search_at: Callable[[float], Search],
        indexed: IndexedServices,
        replaces: Sequence[str],
    ) -> None:
        self._search = search
        self._search_at = search_at
        self._indexed = indexed
        rows = map(search.services.ids.find, replaces)
        self._replaced = [row for row in rows if row is not None]

    def run(
        self, files: Sequence[DraftFile], report: DraftReport
    ) -> tuple[DraftReport, Iterator[Overlap]]:
        """Reads the files at once, and judges each operation when it is asked for."""
        drafts = read_drafts(files)
        owned = [
            (draft, self._indexed.own_version(draft, self._replaced)) for draft in drafts.services
        ]
        notices = [
            *(_notice(gap, hides_operations=True) for gap in drafts.gaps),
            *(each for draft, own in owned if own is None for each in self._lookalikes(draft)),
            *map(_notice, drafts.warnings),
        ]
        versions = [
            OwnVersion(draft.service.id, self._search.services.card(own).id)
            for draft, own in owned
            if own is not None
        ]
        report = report._replace(notices=notices[:MAX_NOTICES], own_versions=versions)
        return report, (overlap for draft, own in owned for overlap in self._check(draft, own))

    def _check(self, draft: DraftService, own: int | None) -> Iterator[Overlap]:
        service = draft.service
        without = [*self._replaced, *self._indexed.declared_versions(service)]
        without += [] if own is None else [own]
        earlier = earlier_items(draft, {} if own is None else self._indexed.items(own))
        for item, old, place in zip(draft.items, earlier, draft.places, strict=True):
            overlap = self._judge(Draft(item, service), old, without)
            yield overlap._replace(location=Location(*place))

    def _judge(self, draft: Draft, old: Item | None, without: Sequence[int]) -> Overlap:
        card = card_of(*draft)
        if old and is_unchanged(draft.item, old):
            return Overlap(card, Answer("operation", DEFAULT_STRATEGY, [], []), "unchanged")
        matches, nearest, boilerplate = self._search.find(draft, without)
        if not matches.cards:
            return Overlap(card, matches, "", nearest=nearest)
        kind: Kind = "boilerplate" if boilerplate else "duplicate"
        if old and not boilerplate:
            before = self._lenient.find(Draft(old, draft.service), without)
            if not before.boilerplate:
                matches = only(matches, gained(matches, before.matches, self._search.min_score))
        return Overlap(card, matches, kind if matches.cards else "unchanged")

    @cached_property
    def _lenient(self) -> Search:
        return self._search_at(max(self._search.min_score - SCORE_MARGIN, 0))

    def _lookalikes(self, draft: DraftService) -> Iterator[Notice]:
        """Only the caller can tell a file that was moved from a copy."""
        rows = self._indexed.namesakes(draft.service)
        row = next((row for row in rows if self._indexed.shared(draft, row) >= _COPIED), None)
        if row is not None:
            other = self._search.services.card(row).id
            cause = f"taken for a copy of {other}; if it is that API, pass that id to --replaces"
            yield Notice(Location(draft.file.name), cause)


def _notice(problem: Problem, *, hides_operations: bool = False) -> Notice:
    return Notice(Location(problem.path, problem.line or 0), problem.cause, hides_operations)
