"""Overlaps as a table, JSON, Markdown or CSV. In each, a catalogue's text stays text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import click
from rich.constrain import Constrain
from rich.text import Text

from apikin.cli.output import counted, new_table, open_console, print_json, printable
from apikin.cli.results import identity_cell
from apikin.v1 import recommender_pb2 as pb

Overlaps = Sequence[pb.Overlap]

_HEADINGS = {
    pb.Overlap.KIND_DUPLICATE: "Duplicates",
    pb.Overlap.KIND_VERSION: "Versions of one API",
    pb.Overlap.KIND_BOILERPLATE: "Boilerplate",
}
_MATCHES_SHOWN = 5  # to a reader; JSON and CSV have all
_WHY_WIDTH = 32  # it shares a line with two ids
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$]")
_FORMULA = re.compile(r"\s*[=+\-@]")


def print_table(overlaps: Overlaps) -> None:
    console = open_console()
    for heading, section in _sections(overlaps):
        table = new_table("Operation", "Score", "Same job as", "Why", numeric=("Score",))
        table.leading = 1
        for each in section:
            for place, match in enumerate(each.matches[:_MATCHES_SHOWN]):
                first = "" if place else _identity(each.operation)
                why = Constrain(Text(_why(match)), _WHY_WIDTH)
                table.add_row(first, f"{match.score:.2f}", _identity(match), why)
            if more := _more(each):
                table.add_row("", "", Text(more, "dim"))
        console.print(heading, style="bold")
        console.print(table)
        console.print()
    console.print(_tally(overlaps))


def print_markdown(overlaps: Overlaps) -> None:
    lines = []
    for heading, section in _sections(overlaps):
        lines += [
            f"## {heading}",
            "",
            "| Operation | Score | Same job as | Why |",
            "|---|--:|---|---|",
        ]
        for each in section:
            for place, match in enumerate(each.matches[:_MATCHES_SHOWN]):
                first = "" if place else _code(each.operation.id)
                why = _MARKDOWN.sub(r"\\\g<0>", _why(match))
                lines.append(f"| {first} | {match.score:.2f} | {_code(match.id)} | {why} |")
            if more := _more(each):
                lines.append(f"| | | {more} | |")
        lines.append("")
    click.echo("\n".join([*lines, _tally(overlaps)]).encode())


def print_csv(overlaps: Overlaps) -> None:
    """A row for each match, and one for an operation that has none."""
    rows = [["group", "kind", "operation", "name", "match", "match_name", "score", "why"]]
    for number, each in enumerate(overlaps, 1):
        start = [str(number), _kind(each), each.operation.id, each.operation.name]
        ends = [[m.id, m.name, f"{m.score:.3f}", _why(m)] for m in each.matches]
        rows += [start + end for end in ends or [[""] * 4]]
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    click.echo(text.getvalue().encode(), nl=False)


FORMATS: dict[str, Callable[[Overlaps], None]] = {
    "table": print_table,
    "json": print_json,
    "markdown": print_markdown,
    "csv": print_csv,
}


def _sections(overlaps: Overlaps) -> Iterator[tuple[str, Overlaps]]:
    for kind, heading in _HEADINGS.items():
        if section := [each for each in overlaps if each.kind == kind]:
            yield heading, section


def _kind(overlap: pb.Overlap) -> str:
    return pb.Overlap.Kind.Name(overlap.kind).removeprefix("KIND_").lower() if overlap.kind else ""


def _tally(overlaps: Overlaps) -> str:
    counts = Counter(map(_kind, overlaps))
    new = f", {counted(counts[''], 'operation')} with no match" if counts[""] else ""
    return (
        f"{counted(counts['duplicate'], 'duplicate')}, {counted(counts['version'], 'version')}, "
        f"{counts['boilerplate']:,} boilerplate{new}."
    )


def _more(overlap: pb.Overlap) -> str:
    hidden = len(overlap.matches) - _MATCHES_SHOWN
    return f"and {hidden:,} more" if hidden > 0 else ""


def _identity(result: pb.Result) -> Constrain:
    lines = [Text(printable(result.id), "cyan"), Text(printable(result.summary or result.name))]
    return identity_cell(result, lines)


def _why(match: pb.Result) -> str:
    why = match.explanation
    reasons = [f"subject: {', '.join(why.words)}"] if why.words else []
    for part in why.wishes:
        if part.attribute != "action":
            reasons.append(f"{part.attribute} {part.closeness:.0%} alike: {part.found}")
        elif part.found:
            reasons.insert(0, f"action: {' ~ '.join(dict.fromkeys([part.wanted, part.found]))}")
    return printable("; ".join(reasons))


def _code(text: str) -> str:
    """A code span, in which not even a link or a mention is live. A `|` would end the cell."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    escaped = re.sub(r"(\\*)\|", r"\1\1\\|", printable(text))
    return f"{fence} {escaped} {fence}"


def _cell(text: str) -> str:
    """A spreadsheet takes what follows an apostrophe for text."""
    return "'" * bool(_FORMULA.match(text)) + printable(text)
