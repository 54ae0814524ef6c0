"""What a check or a survey yields. Field names follow protos/apikin/v1, which documents them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from apikin_core.answer import Answer, OverlapTotals
from apikin_core.store.records import Card

Kind = Literal["", "duplicate", "version", "boilerplate", "unchanged"]


class Location(NamedTuple):
    file: str
    line: int = 0  # 0 if it is not known


class Notice(NamedTuple):
    location: Location
    cause: str
    hides_operations: bool = False


class OwnVersion(NamedTuple):
    draft: str
    service: str


class DraftReport(NamedTuple):
    notices: Sequence[Notice] = ()
    own_versions: Sequence[OwnVersion] = ()
    unmatched_exclusions: Sequence[str] = ()


class Overlap(NamedTuple):
    operation: Card
    matches: Answer
    kind: Kind
    totals: OverlapTotals | None = None  # only in the first overlap of a survey
    nearest: Answer | None = None  # the near misses of an operation without matches
    location: Location | None = None  # of a draft's operation
    report: DraftReport | None = None  # only in the first overlap
