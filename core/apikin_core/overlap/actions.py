"""What an operation does to its subject: its verb's class, or failing that its HTTP method's."""

import re
from typing import NamedTuple

from apikin_core.text.analyzer import terms, tokens

# Model-written. A class is named by its first verb. Opposites must fall in different classes.
_CLASSES = (
    "read get fetch retrieve return show describe view obtain load look lookup display provide "
    "grab inspect download list enumerate browse search find query",
    "create add new make insert register provision submit generate produce establish open post "
    "place issue",
    "update modify edit change patch put set replace amend alter revise adjust overwrite save",
    "delete remove destroy erase wipe drop purge discard clear deregister unregister",
    "send deliver dispatch transmit notify publish",
    "validate verify check test confirm",
    "calculate compute estimate",
    "convert transform translate",
    "start begin launch run execute trigger initiate invoke",
    "stop halt cancel abort terminate end void revoke withdraw",
    "enable activate",
    "disable deactivate suspend",
    "attach associate link assign connect",
    "detach disassociate unlink unassign disconnect",
    "approve accept",
    "reject decline deny",
    "upload import",
    "restart reboot",
    "copy clone duplicate",
)
CLASS_OF = {term: verbs.split()[0] for verbs in _CLASSES for term in terms(verbs)}
_OF_METHOD = {"GET": "read", "PUT": "update", "PATCH": "update", "DELETE": "delete"}
NEVER_SUBJECTS = frozenset(terms("get list create add update put patch delete remove return"))
_LISTING = frozenset(terms("list enumerate browse search"))
_QUALIFIER = re.compile(r".*(?:[.:/]|_(?=[A-Z][a-z]))")  # of `Pets_List` and `store.pets.list`
_LEAD = re.compile(r"(?i)(?:use )?this (?:\w+ ){1,2}?(?:to |will |(?=\w+s ))")  # This call gets

UNSURE = 0.7  # the agreement of two verbs of which one is in no class
OPPOSED = 0.4


class Action(NamedTuple):
    classes: frozenset[str]  # the name and the summary may each give one
    verbs: frozenset[str]  # the terms that gave them
    leading: str  # the first term, which stands in where no class is known
    many: bool | None  # whether it reads a collection or one thing, if that can be told

    def __str__(self) -> str:
        return "list" if self.many else "/".join(sorted(self.classes)) or self.leading


def action_of(name: str, prose: str, method: str, path: str) -> Action:
    named = _terms(_QUALIFIER.sub("", name))
    opening = prose[lead.end() :] if (lead := _LEAD.match(prose)) else prose
    said = _terms(opening.partition(" ")[0])[:1]
    if named[:1] == ["post"]:  # generated from the method, which says little
        named = named[1:]
    verbs = [term for term in (*named[:1], *said) if term in CLASS_OF]
    verbs = verbs or [term for term in named[-1:] if term in CLASS_OF]
    classes = {CLASS_OF[verb] for verb in verbs}
    if not classes and method in _OF_METHOD:
        classes = {_OF_METHOD[method]}
    many = _reads_many(verbs, path) if classes == {"read"} else None
    return Action(frozenset(classes), frozenset(verbs), "".join((said or named)[:1]), many)


def agreement(one: Action, other: Action) -> float:
    """From OPPOSED to 1."""
    if not (one.classes and other.classes):
        return 1 if one.leading == other.leading else UNSURE
    if one.classes.isdisjoint(other.classes) or {one.many, other.many} == {True, False}:
        return OPPOSED
    return 1


def _terms(text: str) -> list[str]:
    return [token.term for token in tokens(text) if not token.compound]


def _reads_many(verbs: list[str], path: str) -> bool | None:
    listing, of_one = not _LISTING.isdisjoint(verbs), path.rstrip("/").endswith("}")
    if listing:
        return None if of_one else True
    if path:
        return False if of_one else True if re.search(r"[^sui]s/?$", path) else None
    return None
