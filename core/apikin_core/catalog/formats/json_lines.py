"""Records in JSON Lines: one object a line, one service an object."""

import io
import re
from collections.abc import Iterator
from itertools import islice

from apikin_core.catalog.document import Document
from apikin_core.catalog.formats import Format
from apikin_core.catalog.reading import Problem, Reading
from apikin_core.catalog.record import service_from_record
from apikin_core.catalog.references import Resolver
from apikin_core.catalog.syntax import decode, parse_json
from apikin_core.catalog.values import as_mapping
from apikin_core.errors import DescriptionError

_SUFFIXES = (".jsonl", ".ndjson")
_KEY = re.compile(rb"""["'] *(?:id|name|description) *["']\s*:""", re.I)


def _recognises(document: Document) -> bool:
    if document.suffix in _SUFFIXES:
        # A log or a data set has none of these keys anywhere.
        return not document.found or bool(_KEY.search(document.content.replace(b"\0", b"")))
    if document.opening != b"{":
        return False
    try:
        lines = [line for _, line in islice(numbered_lines(document), 2)]
        if document.suffix == ".json" and len(lines) < 2:  # package.json has a name too
            return False
        service_from_record(as_mapping(parse_json(lines[0])))
    except DescriptionError:
        return False
    return True


def _read(document: Document, _: Resolver, reading: Reading) -> None:
    for number, line in numbered_lines(document):
        try:
            record = parse_json(line)
            if type(record) is not dict:
                raise DescriptionError('each line must be one object, such as {"name": "Maps"}')
            reading.add(service_from_record(record), number)
        except DescriptionError as error:
            reading.errors.append(Problem(document.name, number, error.cause))


def numbered_lines(document: Document) -> Iterator[tuple[int, str]]:
    # Not str.splitlines, which also breaks at the U+2028 that a JSON string may hold.
    lines = io.StringIO(decode(document.content), newline=None)
    return ((number, line.rstrip()) for number, line in enumerate(lines, 1) if line.strip())


FORMAT = Format("JSON Lines records", _SUFFIXES, _recognises, _read, unmarked=True)
