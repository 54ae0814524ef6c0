"""The DAMASK report's experiment (deliverable D7, section 2): clusters against a full scan."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from apikin_builder.evaluation.profiles import Profile, ProfilesError
from apikin_core.engine import Engine
from apikin_core.errors import ApikinError
from apikin_core.query import Query

IDEAL_COUNTS = (5, 10, 15, 20, 25, 30)
MAX_DISTANCES = (0.1, 0.2, 0.3, 0.4, 0.5)
MOST_CLUSTERS = 3


class Counts(NamedTuple):
    """Ratios stay exact, because a float may fall on the wrong side of a half."""

    recommended: int
    ideal: int
    correct: int

    @property
    def precision(self) -> Fraction:
        return Fraction(self.correct, max(self.recommended, 1))

    @property
    def recall(self) -> Fraction:
        return Fraction(self.correct, self.ideal)

    @property
    def f1(self) -> Fraction:
        return Fraction(2 * self.correct, self.recommended + self.ideal)

    def rounded(self) -> tuple[str, str, str]:
        return two_places(self.precision), two_places(self.recall), two_places(self.f1)


class Cell(NamedTuple):
    clusters: int
    max_distance: float
    n: int  # more than `counts.ideal` only if the catalogue has fewer items
    counts: Counts


class Work(NamedTuple):
    """The distances that one query computes."""

    centroids: int
    members: int

    @property
    def total(self) -> int:
        return self.centroids + self.members


class Grid(NamedTuple):
    profile: str
    cells: list[Cell]
    work: dict[int, Work]  # by the number of clusters searched
    full_scan: int  # distances

    @property
    def best(self) -> Cell:
        """Ties go to the first cell, which has the fewest clusters."""
        return max(self.cells, key=lambda cell: cell.counts.f1)


def two_places(ratio: Fraction) -> str:
    """Halves round up, as in the report."""
    return f"{math.floor(100 * ratio + Fraction(1, 2)) / 100:.2f}"


def count(recommended: Sequence[str], ideal: Sequence[str]) -> Counts:
    return Counts(len(recommended), len(ideal), len(set(ideal).intersection(recommended)))


def score_profiles(engine: Engine, profiles: Mapping[str, Profile]) -> list[Grid]:
    grids = []
    for name, profile in profiles.items():
        try:
            grids.append(_score_profile(engine, name, profile))
        except ApikinError as error:
            raise ProfilesError(f"profile {name!r}: {error}") from error
    return grids


def _score_profile(engine: Engine, name: str, profile: Profile) -> Grid:
    services = next(c for c in engine.info(0).collections if c.level == "service")
    built = services.cluster_count
    query = Query(profile=profile, strategy="damask", collapse=False)

    def ranking(clusters: int, max_distance: float, limit: int | None = None) -> list[str]:
        pages = engine.stream(
            replace(query, clusters=clusters, max_distance=max_distance, limit=limit)
        )
        return [item for page in pages for item in page.ids]

    ideal = ranking(built, 1, max(IDEAL_COUNTS))  # every cluster and no cut: a full scan
    grid = Grid(name, [], {}, services.item_count)
    for clusters in range(1, min(MOST_CLUSTERS, built) + 1):
        grid.work[clusters] = Work(built, len(ranking(clusters, 1)))
        for max_distance in MAX_DISTANCES:
            recommended = ranking(clusters, max_distance)
            grid.cells.extend(
                Cell(clusters, max_distance, n, count(recommended, ideal[:n])) for n in IDEAL_COUNTS
            )
    return grid
