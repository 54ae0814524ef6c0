"""Records in CSV or TSV: one service a row, with `|` between the values of a cell."""

import math
from contextlib import suppress

from apikin_core.catalog.defining.definer import Definer
from apikin_core.catalog.document import Document
from apikin_core.catalog.format import Format
from apikin_core.catalog.numbers import make_numbers_plain
from apikin_core.catalog.reading import Problem, Reading
from apikin_core.catalog.record import FIELDS, KEY_FIELDS, service_from_record
from apikin_core.catalog.references import Resolver
from apikin_core.catalog.table import Row, find_layout, read_table, split_values
from apikin_core.errors import DescriptionError

_SUFFIXES = (".csv", ".tsv")
_TOTAL_LABELS = ("total", "totals", "grand total", "sum")
_WHOLE_CELLS = frozenset({*KEY_FIELDS, "description"})  # where `|` is only a character


def _recognises(document: Document) -> bool:
    delimiter, header, line = find_layout(document.content, KEY_FIELDS)
    if document.suffix in _SUFFIXES:
        return bool(header)
    # Under any other name it may be prose or YAML, where ", name," means nothing.
    is_text = document.opening not in ("{", "[", "<")
    return is_text and len(header) > 1 and (line == 1 or delimiter == "\t")


def _read(document: Document, resolver: Resolver, reading: Reading) -> None:
    definer = Definer(document, resolver) if reading.defines else None
    errors: list[DescriptionError] = []
    table = read_table(document.content, key_columns=KEY_FIELDS, bad_rows=errors)
    make_numbers_plain(table, (i for i, name in enumerate(table.header) if name not in FIELDS))
    if _ends_in_totals(table.rows):
        line_of_totals, _cells = table.rows.pop()
        reading.warnings.append(Problem(document.name, line_of_totals, "totals are left out"))
    for column, name in enumerate(table.header):
        if not name and (line := next((n for n, row in table.rows if row[column]), None)):
            cause = f"column {column + 1} has no name in the header, and is left out"
            reading.warnings.append(Problem(document.name, line, cause))
    for line, cells in table.rows:
        try:
            reading.add(service_from_record(_record(table.header, cells), definer), line)
        except DescriptionError as error:
            errors.append(DescriptionError(error.cause, line))
    errors.sort(key=lambda error: error.line or 0)
    reading.errors += (Problem(document.name, error.line, error.cause) for error in errors)


def _ends_in_totals(rows: list[Row]) -> bool:
    """The label alone is not enough, as an item may be named Total: a column must add up."""
    if len(rows) > 1 and rows[-1][1][0].lower().rstrip(":") in _TOTAL_LABELS:
        for column, total in enumerate(rows[-1][1]):
            with suppress(ValueError):
                if math.isclose(float(total), sum(float(r[column] or 0) for _, r in rows[:-1])):
                    return True
    return False


def _record(header: list[str], cells: list[str]) -> dict[str, object]:
    """The values of columns with the same name are combined."""
    values: dict[str, list[str]] = {}
    for name, cell in zip(header, cells, strict=True):
        if cell:
            parts = split_values(cell) if "|" in cell and name not in _WHOLE_CELLS else [cell]
            values[name] = values[name] + parts if name in values else parts
    record: dict[str, object] = dict(values)
    for key in KEY_FIELDS:
        if key in values:
            if len(set(values[key])) > 1:
                raise DescriptionError(f'the columns named "{key}" differ; rename one')
            record[key] = values[key][0]
    return record


# A spreadsheet saves "Unicode text" as *.txt.
FORMAT = Format("CSV records", (*_SUFFIXES, ".txt"), _recognises, _read, unmarked=True)
