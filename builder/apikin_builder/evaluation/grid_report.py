"""The profiles' grids, as tables or as JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from typing import Any

from apikin_builder.evaluation.grid import IDEAL_COUNTS, Cell, Grid, two_places
from apikin_builder.evaluation.report import build_notes, table

_KEY = (
    "Each cell is precision, recall and F1 against the n nearest items of a full scan.\n"
    "Distance is the relative distance under which a member of the nearest clusters is found."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class GridReport:
    grids: Sequence[Grid]
    taxonomy: str | None
    left_out_count: int

    def as_json(self) -> str:
        report = {
            "taxonomy": self.taxonomy,
            "left_out_count": self.left_out_count,
            "mean_best_f1": float(mean(grid.best.counts.f1 for grid in self.grids)),
            "profiles": [_grid_json(grid) for grid in self.grids],
        }
        return json.dumps(report, indent=2)

    def as_text(self) -> str:
        best = two_places(mean(grid.best.counts.f1 for grid in self.grids))
        notes = [f"Mean of the best F1: {best}", *build_notes(self.taxonomy, self.left_out_count)]
        return "\n\n".join([_KEY, *map(_grid_text, self.grids), "\n".join(notes)])


def _grid_json(grid: Grid) -> dict[str, Any]:
    return {
        "profile": grid.profile,
        "best": _cell_json(grid.best),
        "full_scan_distances": grid.full_scan,
        "distances": [
            {"clusters": clusters, **work._asdict(), "total": work.total}
            for clusters, work in grid.work.items()
        ],
        "grid": [_cell_json(cell) for cell in grid.cells],
    }


def _cell_json(cell: Cell) -> dict[str, Any]:
    return {
        "clusters": cell.clusters,
        "max_distance": cell.max_distance,
        "n": cell.n,
        **cell.counts._asdict(),
        "precision": float(cell.counts.precision),
        "recall": float(cell.counts.recall),
        "f1": float(cell.counts.f1),
    }


def _grid_text(grid: Grid) -> str:
    best = grid.best
    heading = (
        f"Profile {grid.profile!r}: best F1 {two_places(best.counts.f1)} "
        f"(clusters {best.clusters}, distance {best.max_distance}, n = {best.n})"
    )
    return "\n\n".join([heading, _cell_table(grid.cells), _work_table(grid)])


def _cell_table(cells: Sequence[Cell]) -> str:
    rows = []
    for cell in cells:
        if cell.n == IDEAL_COUNTS[0]:
            rows.append(
                {
                    "Clusters": str(cell.clusters),
                    "Distance": str(cell.max_distance),
                    "Found": f"{cell.counts.recommended:,}",
                }
            )
        rows[-1][f"n = {cell.n}"] = " ".join(cell.counts.rounded())
    return table(rows)


def _work_table(grid: Grid) -> str:
    return table(
        [
            {
                "Clusters": str(clusters),
                "Centroids": f"{work.centroids:,}",
                "Members": f"{work.members:,}",
                "Distances computed": f"{work.total:,}",
                "Full scan": f"{grid.full_scan:,}",
                "Share": f"{work.total / grid.full_scan:.0%}",
            }
            for clusters, work in grid.work.items()
        ]
    )
