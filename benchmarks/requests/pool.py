"""The results that nobody has judged, written so that a judge cannot tell who found them."""

import json
import random
from collections.abc import Iterator, Mapping

from apikin_core.catalog.model import Level
from benchmarks.requests import ours
from benchmarks.requests.documents import Documents
from benchmarks.requests.results import TOP, Outcomes
from benchmarks.requests.sets import Request

_OUR_DEPTH = 3


def lines(outcomes: Outcomes, documents: Mapping[Level, Documents]) -> Iterator[str]:
    """One for each request, all of one catalogue, that has unjudged results."""
    by_id = {item.id: item for each in documents.values() for item in each.items}

    def described(versions: tuple[str, ...]) -> dict[str, object]:
        item = by_id[versions[0]]
        return {
            "id": item.id,
            "service": item.service,
            "name": item.name,
            "summary": item.summary,
            "description": item.start,
            "versions": versions[1:],
        }

    for answers in zip(*outcomes.values(), strict=True):
        catalogue, request, _ = answers[0]
        # Sorted, because the version that is shown could give its system away.
        unjudged = {
            tuple(sorted(result.ids))
            for system, outcome in zip(outcomes, answers, strict=True)
            for result in outcome.unjudged(_depth(system, request))
        }
        if items := list(map(described, sorted(unjudged))):
            random.Random(request.id).shuffle(items)
            line = {"id": request.id, "text": request.text, "level": request.level}
            yield json.dumps(line | {"catalogue": catalogue, "items": items}, ensure_ascii=False)


def _depth(system: str, request: Request) -> int:
    if request.kind == "everyday":
        return TOP
    return _OUR_DEPTH if system in ours.SYSTEMS else 1
