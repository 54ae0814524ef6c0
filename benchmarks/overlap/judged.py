"""The judged drafts beside this module, and their operations as jobs."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from apikin_core.catalog.files import read_description
from apikin_core.catalog.model import Operation, Service

HERE = Path(__file__).parent
Judgments = dict[str, dict[str, bool]]  # by operation, then by the one that it was compared with


def judgments() -> Judgments:
    judged: Judgments = defaultdict(dict)
    with (HERE / "qrels.tsv").open(encoding="utf-8", newline="") as file:
        for line in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            judged[line["operation"]][line["other"]] = line["same"] == "1"
    return judged


def draft_files(part: str) -> list[Path]:
    return sorted((HERE / part).glob("*.yaml"))


def drafts(part: str) -> Iterator[tuple[Service, dict[str, Operation]]]:
    """Each draft, with its operations by the names that the judgments use."""
    for path in draft_files(part):
        (service,) = read_description(path.name, path.read_bytes())
        keys = (operation.id.partition("#")[2] for operation in service.operations)
        names = (f"{part}/{path.name}#{key}" for key in keys)
        yield service, dict(zip(names, service.operations, strict=True))
