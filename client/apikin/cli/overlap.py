"""`apikin overlap`: what already does a draft's job, or what the catalogue does twice."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import click

from apikin.cli import options
from apikin.cli.connecting import with_client
from apikin.cli.output import counted, printable
from apikin.cli.overlap_formats import FORMATS
from apikin.client import Client
from apikin.errors import Error
from apikin.v1 import recommender_pb2 as pb

_GROUPS = 20  # of each kind
_FILES_NAMED = 5
# In OpenAPI and AsyncAPI, in WSDL and XML Schema, and in Protocol Buffers.
_OTHER_FILE = re.compile(
    r"""\$ref["']?\s{0,99}:\s{0,9}["']?([^\s"'#{}>|,]+)"""
    r"""|[<:](?:import|include)\s[^<>]{0,999}?ocation=["']([^"']+)"""
    r"""|\bimport (?:public )?"(?!google/)([^"\n]+\.proto)\""""
)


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
@with_client
def overlap(
    client: Client,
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
    if spec:
        _warn_of_other_files(spec)
    elif limit and any(kinds.count(kind) == limit for kind in set(kinds)):
        click.echo(f"There may be more than {limit} of a kind: --limit 0 lists all.", err=True)
    if check and pb.Overlap.KIND_DUPLICATE in kinds:
        raise click.exceptions.Exit(1)


def _warn_of_other_files(spec: Path) -> None:
    content = spec.read_bytes()
    text = content.decode(json.detect_encoding(content), "replace")
    if files := list(dict.fromkeys(map("".join, _OTHER_FILE.findall(text)))):
        click.echo(
            f"Warning: the draft was sent alone, so its references to "
            f"{counted(len(files), 'other file')} were lost "
            f"({printable(', '.join(files[:_FILES_NAMED]))}). Duplicates may have been missed: "
            "bundle it into one file.",
            err=True,
        )
