"""Overlaps as SARIF 2.1.0, which code hosts show beside the lines of a pull request."""

import hashlib
import json
import re
from urllib.parse import quote

import click

from apikin import __version__
from apikin.cli.output import printable
from apikin.cli.overlap_text import Overlaps, kind_of, notices_of, severity
from apikin.v1 import recommender_pb2 as pb

_RULES = {
    "duplicate": "Another API already does this operation's job.",
    "unread": "Operations could not be read, and were not checked.",
    "notice": "A detail of the check needs a look.",
}
_MATCHES_NAMED = 5


def print_sarif(overlaps: Overlaps) -> None:
    results = [_duplicate(each) for each in overlaps if kind_of(each) in ("duplicate", "accepted")]
    notices = notices_of(overlaps)
    for notice in notices:
        rule = "unread" if notice.hides_operations else "notice"
        # Code hosts drop a result that has no file.
        location = notice.location if notice.location.file else None
        location = location or pb.Location(file=overlaps[0].location.file)
        results.append(_result(rule, severity(notice), notice.cause, location))
    rules = [{"id": id_, "shortDescription": {"text": text}} for id_, text in _RULES.items()]
    run = {
        "tool": {"driver": {"name": "apikin", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not any(n.hides_operations for n in notices)}],
        "results": results,
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    click.echo(json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2))


def _duplicate(overlap: pb.Overlap) -> dict[str, object]:
    named = [f"{match.id} ({match.score:.2f})" for match in overlap.matches[:_MATCHES_NAMED]]
    more = len(overlap.matches) - len(named)
    text = f"{overlap.operation.name} does the same job as {', '.join(named)}"
    text += f" and {more:,} more." if more else "."
    is_accepted = kind_of(overlap) == "accepted"
    result = _result("duplicate", "note" if is_accepted else "error", text, overlap.location)
    digest = hashlib.sha256(overlap.operation.id.encode()).hexdigest()
    result["partialFingerprints"] = {"operation/v1": digest}
    return result | ({"suppressions": [{"kind": "external"}]} if is_accepted else {})


def _result(rule: str, level: str, text: str, location: pb.Location) -> dict[str, object]:
    physical: dict[str, object] = {"artifactLocation": {"uri": quote(location.file)}}
    if location.line:
        physical["region"] = {"startLine": location.line}
    # Square brackets would make a link (section 3.11.6).
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text))
    return {
        "ruleId": rule,
        "level": level,
        "message": {"text": escaped},
        "locations": [{"physicalLocation": physical}] if location.file else [],
    }
