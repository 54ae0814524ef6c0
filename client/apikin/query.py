"""The words of a query. recommender.proto gives each option's range and default."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

from apikin.v1 import recommender_pb2 as pb

Level: TypeAlias = Literal["service", "operation"]
Values: TypeAlias = str | float | Iterable[str | float]
"""One value, or several."""
File: TypeAlias = str | PathLike[str] | pb.DescriptionFile
"""A description: its path, or its name and bytes."""


@dataclass(frozen=True, init=False)
class NoneOf:
    """The condition that an item has none of these values: `NoneOf("beta", "retired")`."""

    values: tuple[Values, ...]

    def __init__(self, *values: Values) -> None:
        object.__setattr__(self, "values", values)


@dataclass(frozen=True)
class Range:
    """The condition that an item's number is within these bounds, both included."""

    minimum: float | None = None
    maximum: float | None = None


Condition: TypeAlias = Values | NoneOf | Range | Iterable[str | float | NoneOf | Range]
"""Values of which an item needs one, a `NoneOf`, a `Range`, or a list that combines them."""


class Options(TypedDict, total=False):
    """Everything in a query but its seed ids. None means the default."""

    text: str | None
    """What is wanted, in words."""
    file: File | None
    """The path of a description to find the like of. It need not be in the index."""
    profile: Mapping[str, Values] | None
    """Wishes, by attribute. A near value counts for part of a wish."""
    weights: Mapping[str, float] | None
    """How much each attribute of the profile counts."""
    level: Level | None
    """The collection to search: by default that of the seeds, otherwise services."""
    strategy: str | None
    """One of `info().strategies`."""
    filter: Mapping[str, Condition] | None
    """Conditions that every result meets, by attribute."""
    unlike: Values | None
    """Items whose like should rank lower."""
    exclude: Values | None
    """Items to leave out."""
    limit: int | None
    """The most results to return."""
    offset: int | None
    """The number of results to skip."""
    min_score: float | None
    """The least score of a result."""
    diversity: float | None
    """How far to prefer results that differ from those above them."""
    collapse: bool | None
    """Whether versions and mirrors of one API become one result."""
    explain: bool | None
    """Whether to fill in each result's explanation."""
    clusters: int | None
    """For `damask`: how many of the nearest clusters to search."""
    max_distance: float | None
    """For `damask`: the relative distance that a result must be under."""


class Query(Options, total=False):
    """The keywords of `recommend`, as one query of a batch or a stream."""

    ids: Values | None
    """Items to find the like of."""
