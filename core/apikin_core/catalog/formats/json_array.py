"""Records in a JSON array. A file sent as a query may also hold one record alone."""

from typing import Any

from apikin_core.catalog.defining.definer import Definer
from apikin_core.catalog.document import Document
from apikin_core.catalog.format import Format
from apikin_core.catalog.reading import Problem, Reading
from apikin_core.catalog.record import is_record, service_from_record
from apikin_core.catalog.references import Resolver
from apikin_core.catalog.values import as_list, as_mapping
from apikin_core.errors import DescriptionError


def _recognises(document: Document) -> bool:
    # In a catalogue a lone object is no record: package.json has a name too.
    if document.opening != "[" and (document.opening != "{" or document.path is not None):
        return False
    entries = [as_mapping(entry) for entry in as_list(document.tree)]
    return _are_mostly_records(entries)


def _are_mostly_records(entries: list[dict[str, Any]]) -> bool:
    return 2 * sum(map(is_record, entries)) >= len(entries) > 0


def _read(document: Document, resolver: Resolver, reading: Reading) -> None:
    definer = Definer(document, resolver) if reading.defines else None
    for number, entry in enumerate(as_list(document.tree), 1):
        try:
            reading.add(service_from_record(as_mapping(entry), definer))
        except DescriptionError as error:
            reading.errors.append(Problem(document.name, None, f"entry {number}: {error.cause}"))


FORMAT = Format("JSON records", (".json",), _recognises, _read, unmarked=True)
