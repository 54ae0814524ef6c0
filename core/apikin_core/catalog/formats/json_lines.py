"""Records in JSON Lines: one object a line, one service an object."""

import io
from collections.abc import Iterator

from apikin_core.catalog.document import Document
from apikin_core.catalog.formats import Format
from apikin_core.catalog.reading import Problem, Reading
from apikin_core.catalog.record import service_from_record
from apikin_core.catalog.references import Resolver
from apikin_core.catalog.syntax import decode, parse_json
from apikin_core.catalog.values import as_mapping
from apikin_core.errors import DescriptionError

_SUFFIXES = (".jsonl", ".ndjson")


def _recognises(document: Document) -> bool:
    if document.suffix in _SUFFIXES:
        return True
    if document.opening != b"{" or document.suffix == ".json":  # package.json has a name too
        return False
    try:
        first = next((parse_json(line) for _, line in _lines(document)), None)
        service_from_record(as_mapping(first))
    except DescriptionError:
        return False
    return True


def _read(document: Document, _: Resolver, reading: Reading) -> None:
    for number, line in _lines(document):
        try:
            record = parse_json(line)
            if type(record) is not dict:
                raise DescriptionError('each line must be one object, such as {"name": "Maps"}')
            reading.add(service_from_record(record), number)
        except DescriptionError as error:
            reading.errors.append(Problem(document.name, number, error.cause))


def _lines(document: Document) -> Iterator[tuple[int, str]]:
    # Not str.splitlines, which also breaks at the U+2028 that a JSON string may hold.
    lines = io.StringIO(decode(document.content), newline=None)
    return ((number, line.rstrip()) for number, line in enumerate(lines, 1) if line.strip())


FORMAT = Format("JSON Lines records", _SUFFIXES, _recognises, _read, unmarked=True)
