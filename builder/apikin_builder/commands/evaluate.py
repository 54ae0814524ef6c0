"""`apikin evaluate`."""

from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from apikin_builder.commands.build import progress_bars
from apikin_builder.commands.options import build_options, printable
from apikin_builder.evaluation.judged import find_catalog, load_judged_set
from apikin_builder.settings import Settings
from apikin_core.rank.query import DEFAULT_LIMIT, MAX_LIMIT


@click.command()
@click.argument(
    "folder", metavar="SET", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "--index", type=click.Path(path_type=Path), help="Use this index instead of building one."
)
@click.option(
    "--at",
    type=click.IntRange(1, MAX_LIMIT),
    multiple=True,
    default=[DEFAULT_LIMIT],
    show_default=True,
    help="The n of P@n, recall@n and nDCG@n. Repeatable.",
)
@click.option(
    "--sweep",
    "with_sweep",
    is_flag=True,
    help="Also run topic-mfi at assign 2 to 10 and minsup 1 to 6, as its paper does.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@build_options
def evaluate(
    folder: Path,
    index: Path | None,
    at: tuple[int, ...],
    with_sweep: bool,
    as_json: bool,
    settings: Settings,
) -> None:
    """Measure each strategy's rankings against a judged set.

    \b
    SET is a folder with:
      catalog/ or catalog.jsonl  what to index
      queries.jsonl              "id", "text" or "file", and optionally "level"
      qrels.tsv                  query, item and grade (0 is not relevant)

    nDCG has the gain 2^grade - 1, and MAP covers the whole ranking. Time is the mean for the
    first n results, in process.
    """
    from apikin_builder.build import build_index  # SciPy would slow down `apikin --help`
    from apikin_builder.evaluation.report import Report
    from apikin_builder.evaluation.strategies import absent_items, score_strategies
    from apikin_builder.evaluation.sweep import sweep
    from apikin_core.rank.engine import Engine

    if index and settings != Settings():
        raise click.UsageError("build options cannot change a built index: drop them, or --index")
    queries, unjudged = load_judged_set(folder)
    cutoffs = sorted(set(at))
    with progress_bars() as progress, ExitStack() as cleanup:
        if index is None:
            index = Path(cleanup.enter_context(TemporaryDirectory(prefix="apikin-")), "index")
            build_index([find_catalog(folder)], index, settings, progress)
        engine = Engine.open(index)
        results, skipped = score_strategies(engine, queries, cutoffs, progress)
        report = Report(
            query_count=len(queries),
            unjudged_queries=unjudged,
            absent_items=absent_items(engine, queries),
            left_out_count=engine.describe(0)["left_out_count"],
            strategies=results,
            skipped_strategies=skipped,
            sweep=sweep(engine.index, queries, cutoffs, progress) if with_sweep else [],
        )
    click.echo(report.as_json() if as_json else printable(report.as_text()))
