"""Tells operations that nearly any API has from duplicates that someone should look at."""

from collections.abc import Iterable

from apikin_core.overlap.sameness import Job
from apikin_core.overlap.search import Search
from apikin_core.overlap.synonyms import usual_term
from apikin_core.text.analyzer import terms

# Model-written. A small catalogue has too few APIs for the data to show these.
_PLUMBING = frozenset(
    terms(
        "health healthz healthcheck healthy heartbeat ping alive live liveness livez ready "
        "readiness readyz version metrics openapi swagger"
    )
)
_FILLER = frozenset(terms("status service server api application endpoint probe check information"))
_WIDESPREAD = 10  # other APIs
_WIDESPREAD_WITHOUT_INPUTS = 4
_ON_TOPIC = 1 / 3  # of those APIs


def is_boilerplate(search: Search, job: Job, rows: Iterable[int]) -> bool:
    """Whether it is plumbing by name, or is found in many APIs that are about something else.

    Ten messaging APIs that send an SMS are duplicates; ten of any kind that list tags are not.
    """
    telling = sorted(job.subject.keys() - _FILLER)
    subject = max(telling, key=job.subject.__getitem__, default="")
    has_inputs = bool(job.parts["inputs"])
    if not has_inputs and (not subject or subject in _PLUMBING):
        return True
    hosts = {int(search.api_of[row]): int(search.service_of[row]) for row in rows}
    if len(hosts) < (_WIDESPREAD if has_inputs else _WIDESPREAD_WITHOUT_INPUTS):
        return False
    cards = search.services.cards_at(list(hosts.values()))
    on_topic = sum(
        subject in map(usual_term, terms(f"{card.name} {card.summary}")) for card in cards
    )
    return on_topic < _ON_TOPIC * len(cards)
