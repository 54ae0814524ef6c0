"""Figures with their bootstrap intervals, and Markdown tables of them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from benchmarks.quality.sets import SEED, Array

RESAMPLES = 2_000

Figure = dict[str, float]  # "value", and the "low" and "high" ends of its 95% interval


class Table(NamedTuple):
    title: str
    rows: dict[str, dict[str, Figure]]  # by row, then by column


def estimate(per_query: Array, statistic: Callable[[Array], float] = np.mean) -> Figure:
    """A percentile bootstrap over queries. Pass per-query differences for a paired one."""
    random = np.random.default_rng(SEED)
    samples = [statistic(random.choice(per_query, len(per_query))) for _ in range(RESAMPLES)]
    low, high = np.percentile(samples, [2.5, 97.5]).tolist()
    return {"value": float(statistic(per_query)), "low": low, "high": high}


def comparison(
    title: str, ours: Mapping[str, Mapping[str, Array]], peers: Mapping[str, Mapping[str, Array]]
) -> Table:
    """Per-query scores come by system, then by column. Each column has its own best peer."""
    rows = {
        system: {column: estimate(scores) for column, scores in columns.items()}
        for system, columns in {**ours, **peers}.items()
    }
    for system, columns in ours.items():
        rows[f"{system}: lead over the best peer"] = {
            column: estimate(scores - max((peer[column] for peer in peers.values()), key=np.mean))
            for column, scores in columns.items()
        }
    return Table(title, rows)


def markdown(table: Table) -> str:
    rows = {name: {c: _cell(f) for c, f in row.items()} for name, row in table.rows.items()}
    return grid(table.title, rows)


def grid(title: str, rows: Mapping[str, Mapping[str, str]]) -> str:
    """Cells come by row, then by column."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    lines = [["", *columns], ["---", *["---:"] * len(columns)]]
    lines += [[name, *(row.get(column, "") for column in columns)] for name, row in rows.items()]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cell(figure: Figure) -> str:
    written = "{value:z.3f} ({low:z.3f} to {high:z.3f})".format(**figure)
    return written.replace("-", "−")
