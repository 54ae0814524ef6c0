"""A run's figures, and their table."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from rich.console import Console
from rich.table import Table

from apikin.cli.bench.load import Load, Tally
from apikin.cli.output import counted, duration, new_table

_PER_MILLE = {"p50": 500, "p90": 900, "p99": 990, "p99.9": 999, "max": 1000}
_BAR_WIDTH = 40


@dataclass(frozen=True)
class Bucket:
    """The round trips above the previous bucket's bound, and at most this one's."""

    upper_bound_us: int
    count: int


@dataclass(frozen=True)
class Report:
    """Latencies are of whole calls. Throughput, errors and statuses count queries."""

    mode: str
    concurrency: int
    rate: float
    batch_size: int
    seconds: float
    calls: int
    unsent_calls: int
    queries: int
    queries_per_second: float
    errors: dict[str, int]
    statuses: dict[str, int]
    round_trip_us: dict[str, float]
    server_time_us: dict[str, float]
    histogram: list[Bucket]


def summarise(load: Load, tally: Tally) -> Report:
    """The figures of a run in which some query was answered."""
    round_trips = _sorted_microseconds(tally.round_trips)
    return Report(
        mode=load.mode,
        concurrency=load.concurrency,
        rate=load.rate,
        batch_size=load.batch_size,
        seconds=round(tally.seconds, 3),
        calls=tally.calls,
        unsent_calls=tally.unsent,
        queries=tally.answered,
        queries_per_second=round(tally.answered / tally.seconds, 1),
        errors=dict(tally.errors),
        statuses=dict(tally.statuses),
        round_trip_us=_percentiles(round_trips),
        server_time_us=_percentiles(_sorted_microseconds(tally.server_times)),
        histogram=list(_histogram(round_trips)),
    )


def _sorted_microseconds(seconds: Iterable[float]) -> list[float]:
    return sorted(round(time * 1e6, 1) for time in seconds)


def _percentiles(ordered: list[float]) -> dict[str, float]:
    """By nearest rank, so each one is a time that was measured."""
    return {
        name: ordered[math.ceil(len(ordered) * per_mille / 1000) - 1]
        for name, per_mille in _PER_MILLE.items()
    }


def _histogram(ordered: list[float]) -> Iterator[Bucket]:
    below = 0
    for bound in (step * 10**power for power in count() for step in (10, 15, 20, 30, 50, 70)):
        within = bisect_right(ordered, bound)
        if within:
            yield Bucket(bound, within - below)
        if within == len(ordered):
            return
        below = within


def print_report(console: Console, report: Report) -> None:
    name = f"batch of {report.batch_size:,}" if report.mode == "batch" else report.mode
    pace = f"{report.rate:,g} calls/s" if report.rate else "closed loop"
    console.print(f"{name}, {report.concurrency} in flight, {pace}", style="bold cyan")
    errors = ", ".join(f"{number:,} {code}" for code, number in report.errors.items())
    console.print(
        f"{report.queries_per_second:,.0f} queries/s: {counted(report.calls, 'call')} "
        f"in {report.seconds:.1f} s, errors: {errors or 0}"
    )
    if report.unsent_calls:
        console.print(
            f"{counted(report.unsent_calls, 'call')} fell due too fast to be sent; "
            "lower --rate, or raise --concurrency",
            style="yellow",
        )
    for table in _latencies(report), _bars(report, "#" if console.options.ascii_only else "█"):
        console.print()
        console.print(table)
    console.print()


def _latencies(report: Report) -> Table:
    table = new_table("Per call", *_PER_MILLE, numeric=tuple(_PER_MILLE))
    for label, times in ("round trip", report.round_trip_us), ("server", report.server_time_us):
        table.add_row(label, *(duration(time / 1e6) for time in times.values()))
    return table


def _bars(report: Report, block: str) -> Table:
    table = new_table("Round trip up to", "Calls", "", numeric=("Round trip up to", "Calls"))
    tallest = max(bucket.count for bucket in report.histogram)
    for bucket in report.histogram:
        bar = block * round(_BAR_WIDTH * bucket.count / tallest)
        table.add_row(duration(bucket.upper_bound_us / 1e6), f"{bucket.count:,}", bar)
    return table
