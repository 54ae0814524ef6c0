"""An operation's job in words: its action, and the weighted terms of its subject."""

import math
import re
from collections.abc import Callable
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

from apikin_core.text.analyzer import stem, terms
from apikin_core.text.lexicon import ACTION, API_VERBS, VERBS, Actions, same_effect
from apikin_core.text.outline import PLURAL, Outline

# The bits of `Wording.form`.
READS_BY_METHOD, WRITES_BY_METHOD, ENDS_IN_PARAMETER, BOILERPLATE = 1, 2, 4, 8

SUBJECT_TERMS = 12
_DECAY = 0.45  # what each further part of a title, a name or a path counts for
_TITLE_SHARE = 2  # beside 1 for the name and 1 for the path, which often repeat each other
_LEAST_RARITY = 0.2
_EVERYDAY_VERB = 0.5  # `book` may be the subject's word too, and `create` is not
_NEVER_SUBJECTS = frozenset(
    terms("get list create add update put patch post delete remove return retrieve fetch id")
)
_WEAK = frozenset(
    terms(
        "new existing specific specified given single particular current detail information info "
        "data resource object entity request operation method endpoint call available"
    )
)
_WEAK_WEIGHT = 0.3
# Model-written: what nearly any API has, whatever it is for.
_PLUMBING = frozenset(
    terms(
        "health healthz healthcheck healthy heartbeat ping alive live liveness livez ready "
        "readiness readyz version metrics openapi swagger"
    )
)
_FILLER = "status service server api application app probe check build system running up spec"
_UNTELLING = _PLUMBING | _WEAK | frozenset(terms(_FILLER))
_LISTING = ACTION["list"] | ACTION["search"]
_METHOD = re.compile(r"([a-z]+) /")


class Wording(NamedTuple):
    subject: dict[str, float]  # terms, the weightiest first, as a vector of unit length
    verb: str
    roles: tuple[str, str]  # the title's nouns before and after its first preposition
    actions: Actions
    form: int


def wording_of(outline: Outline, provider: str, rarity: Callable[[str], float]) -> Wording:
    """A word that title, name and path all have weighs most."""
    verbs = [stem(word) for word in outline.verbs.split()]
    factors = dict.fromkeys(_provider_terms(provider), _WEAK_WEIGHT)
    for verb in verbs:
        factors[verb] = 0 if verb in API_VERBS else _EVERYDAY_VERB if (verb,) in VERBS else 1
    subject: dict[str, float] = {}
    path = "" if outline.is_service else outline.path
    for zone, share in (outline.title, _TITLE_SHARE), (outline.name, 1), (path, 1):
        weights = {
            term: weight * factors.get(term, 1) * (_LEAST_RARITY + rarity(term))
            for term, weight in _zone_terms(zone)
        }
        for term, weight in _unit(weights).items():
            subject[term] = subject.get(term, 0) + share * weight
    kept = sorted(subject, key=subject.__getitem__, reverse=True)[:SUBJECT_TERMS]
    subject = _unit({term: subject[term] for term in kept})
    head = stem(outline.head)
    head = head if head in subject else next(iter(subject), "")
    return Wording(
        subject,
        "".join(verbs[-1:]),
        _roles(outline.title),
        _actions(outline, verbs),
        _form(outline, head, subject),
    )


def _roles(title: str) -> tuple[str, str]:
    """They tell `speech to text` from `text to speech`, and an invoice line from an invoice."""
    parts = f"{title}|".split("|")
    first, second = _part_terms(parts[0]), _part_terms(parts[1])
    return "".join(first[-1:]), "".join(second[:1])


def _actions(outline: Outline, verbs: list[str]) -> Actions:
    """An everyday verb says more than POST does, but no more than other methods."""
    if any(verb in API_VERBS for verb in verbs):
        return outline.actions
    said = reduce(or_, (VERBS.get((verb,), 0) for verb in verbs), 0)
    if outline.actions in (0, ACTION["create"]):
        return said or outline.actions
    actions = outline.actions | said & same_effect(outline.actions)
    # A plural path or name makes no list of "geocode an address".
    opening = outline.title.partition("|")[0].split()
    is_one = len(opening) > 1 and not any(map(PLURAL.fullmatch, opening))
    return actions & ~_LISTING if is_one and actions & ACTION["get"] else actions


def _form(outline: Outline, head: str, subject: dict[str, float]) -> int:
    form = ENDS_IN_PARAMETER * outline.key.rstrip("/").endswith("}")
    if not outline.is_service and (method := _METHOD.match(outline.key)):
        form |= READS_BY_METHOD if method[1] in ("get", "head") else WRITES_BY_METHOD
    telling = sum(w * w for term, w in subject.items() if term not in _UNTELLING)
    is_plumbing = telling < (0.5 if head in _PLUMBING and not outline.inputs else 0.1) and (
        not _PLUMBING.isdisjoint(subject) or "status" in subject or subject.keys() <= _WEAK
    )
    takes_data = outline.inputs > 1 or "{" in outline.key
    return form | BOILERPLATE * (is_plumbing and not takes_data)


@lru_cache(1 << 12)
def _zone_terms(zone: str) -> tuple[tuple[str, float], ...]:
    weights: dict[str, float] = {}
    place = 0
    for part in zone.split("|"):
        weight, has_noun = _DECAY**place, False
        for term in _part_terms(part):
            if term not in weights:
                weights[term] = weight * _WEAK_WEIGHT if term in _WEAK else weight
            has_noun = has_noun or term not in API_VERBS
        place += has_noun
    return tuple(weights.items())


@lru_cache(1 << 12)
def _part_terms(part: str) -> tuple[str, ...]:
    found = [stem(word) for word in part.split() if word[0] != "+" and not word.isdigit()]
    return tuple([term for term in dict.fromkeys(found) if term not in _NEVER_SUBJECTS])


@lru_cache(1 << 8)
def _provider_terms(provider: str) -> list[str]:
    return terms(provider.rpartition(".")[0] or provider)


def _unit(weights: dict[str, float]) -> dict[str, float]:
    length = math.hypot(*weights.values())
    return {term: weight / length for term, weight in weights.items() if weight}
