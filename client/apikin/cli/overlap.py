"""`apikin overlap`: what already does a draft's job, or what the catalogue does twice."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from apikin.blocking import Recommender
from apikin.cli import options
from apikin.cli.connecting import with_client_or_index
from apikin.cli.output import printable
from apikin.cli.overlap_formats import FORMATS
from apikin.errors import Error
from apikin.v1 import recommender_pb2 as pb

_GROUPS = 20  # of each kind


class _Failure(click.ClickException):
    exit_code = 2


class _Gate(click.Command):
    """Status 1 means a duplicate, so no failure may end with it."""

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (click.exceptions.Exit, click.UsageError):
            raise
        except Error as error:
            raise _Failure(printable(str(error))) from error
        except (BrokenPipeError, SystemExit) as error:  # rich exits with 1 on a closed pipe
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for the last flush
            raise _Failure("standard output was closed before the report ended") from error
        except (Exception, KeyboardInterrupt) as error:
            raise _Failure(printable(str(error) or type(error).__name__)) from error


@click.command(cls=_Gate, short_help="Find operations that do the same job.")
@click.argument("spec", required=False, type=click.Path(readable=False, path_type=Path))
@click.option("--check", is_flag=True, help="Exit with 1 if there is a duplicate. Errors give 2.")
@click.option(
    "--exclude",
    type=options.ID,
    multiple=True,
    help="Leave out this service or operation, and its other versions. Repeatable.",
)
@click.option("--min-score", type=float, help="The least score that counts as the same job.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=_GROUPS,
    show_default=True,
    help="Without SPEC, the most groups of each kind; 0 for all.",
)
@click.option(
    "--format", "form", type=click.Choice(list(FORMATS)), default="table", show_default=True
)
@options.json_option
@with_client_or_index
def overlap(
    client: Recommender,
    spec: Path | None,
    check: bool,
    exclude: Sequence[str],
    min_score: float | None,
    limit: int,
    form: str,
    as_json: bool,
) -> None:
    """For each operation of the draft SPEC, find those that already do its job.

    Without SPEC, report the catalogue's groups of near-duplicate operations.

    \b
    apikin overlap draft.yaml --check --exclude payments.yaml
    apikin overlap --format csv --limit 0
    """
    found = list(client.overlaps(spec, exclude=exclude, min_score=min_score, limit=limit))
    FORMATS["json" if as_json else form](found)
    kinds = [each.kind for each in found]
    if found and found[0].warnings:
        _warn_of_lost_details(found[0].warnings)
    if not spec and limit and any(kinds.count(kind) == limit for kind in set(kinds)):
        click.echo(f"There may be more than {limit} of a kind: --limit 0 lists all.", err=True)
    if check and pb.Overlap.KIND_DUPLICATE in kinds:
        raise click.exceptions.Exit(1)


def _warn_of_lost_details(warnings: Sequence[str]) -> None:
    lines = [
        "Warning: parts of the draft were not read, so duplicates may have been missed.",
        *(f"  {printable(warning)}" for warning in warnings),
        "If it refers to other files, bundle it into one.",
    ]
    click.echo("\n".join(lines), err=True)
