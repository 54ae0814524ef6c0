"""An evaluation's findings, as tables or as JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from apikin_builder.evaluation.metrics import Scores
from apikin_builder.evaluation.strategies import StrategyResult
from apikin_builder.evaluation.sweep import SweepResult

_SHOWN_IDS = 3
_PAPER_NOTE = (
    "* The paper's own definitions, only for comparison with its figures. They flatter short\n"
    "  lists: precision is divided by the number retrieved, and the ideal DCG comes from the\n"
    "  returned items. The other columns are standard."
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    query_count: int
    taxonomy: str | None
    unjudged_queries: Sequence[str]
    absent_items: Sequence[str]
    left_out_count: int
    strategies: Sequence[StrategyResult]
    skipped_strategies: dict[str, str]
    sweep: Sequence[SweepResult]

    def as_json(self) -> str:
        report = asdict(self)
        report["strategies"] = [result._asdict() for result in self.strategies]
        report["sweep"] = [result._asdict() for result in self.sweep]
        return json.dumps(report, indent=2)

    def as_text(self) -> str:
        parts = [f"Judged queries: {self.query_count:,}", _strategy_table(self.strategies)]
        if self.sweep:
            parts += ["topic-mfi by assign and minsup:", _sweep_table(self.sweep), _PAPER_NOTE]
        if notes := self._notes():
            parts.append("\n".join(notes))
        return "\n\n".join(parts)

    def _notes(self) -> list[str]:
        notes = [f"Skipped {name}: {reason}" for name, reason in self.skipped_strategies.items()]
        if self.unjudged_queries:
            notes.append(f"Queries left out, with nothing relevant: {_few(self.unjudged_queries)}")
        if self.absent_items:
            notes.append(f"Relevant but not in the index, so missed: {_few(self.absent_items)}")
        return notes + build_notes(self.taxonomy, self.left_out_count)


def build_notes(taxonomy: str | None, left_out_count: int) -> list[str]:
    """Facts about the build that affect the figures."""
    notes = [f"Taxonomy: {taxonomy}"] if taxonomy else []
    if left_out_count:
        notes.append(f"Descriptions left out of the index: {left_out_count:,}")
    return notes


def _strategy_table(results: Sequence[StrategyResult]) -> str:
    return table(
        [
            {"Strategy": r.strategy, **_cells(r.metrics), "ms/query": f"{r.ms_per_query:.2f}"}
            for r in results
        ]
    )


def _sweep_table(results: Sequence[SweepResult]) -> str:
    return table(
        [
            {
                "Assign": str(result.assign),
                "Minsup": str(result.minsup),
                "Patterns": f"{result.pattern_count:,}",
                "Size": f"{result.mean_pattern_size:.2f}",
                **_cells(result.metrics),
                **_cells(result.paper_metrics, mark="*"),
            }
            for result in results
        ]
    )


def _cells(scores: Scores, mark: str = "") -> dict[str, str]:
    return {label + mark: f"{score:.3f}" for label, score in scores.items()}


def table(rows: Sequence[dict[str, str]]) -> str:
    """Plain columns, since a table fitted to the terminal would cut figures short."""
    lines = [list(rows[0]), *(list(row.values()) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)


def _few(ids: Sequence[str]) -> str:
    shown = ", ".join(map(repr, ids[:_SHOWN_IDS]))
    return shown if len(ids) <= _SHOWN_IDS else f"{shown} and {len(ids) - _SHOWN_IDS:,} more"
