"""Whether an operation only reads, and whether it may destroy data, in the sense of MCP's hints."""

from apikin_core.attributes.values import UNKNOWN
from apikin_core.catalog.model import Item
from apikin_core.text.analyzer import name_key
from apikin_core.text.lexicon import EFFECT
from apikin_core.text.outline import Outline

_SAFE_METHODS = frozenset(("GET", "HEAD", "OPTIONS", "TRACE", "QUERY"))  # RFC 9110, section 9.2.1
_OVERWRITING_METHODS = frozenset(("DELETE", "PUT", "PATCH"))


def safety_of(operation: Item, outline: Outline) -> dict[str, tuple[str, ...]]:
    """`read_only` and `destructive`, where the description does not give them."""
    given = {name_key(name): " ".join(values) for name, values in operation.attributes.items()}
    method = given.get("method", "").upper()
    deletes = outline.actions & EFFECT["delete"]
    if given.get("readonly", "").lower() == "true":
        read_only, destructive = "true", "false"
    elif method in _OVERWRITING_METHODS or (deletes and method not in _SAFE_METHODS):
        read_only, destructive = "false", "true"
    elif (
        method in _SAFE_METHODS
        and "readonly" not in given
        and not outline.actions & ~EFFECT["read"]
    ):
        read_only, destructive = "true", "false"  # but not `GET /?Action=UpdateQueue`
    else:
        read_only, destructive = "false" if method == "POST" else UNKNOWN, UNKNOWN
    found = {"read_only": read_only, "destructive": destructive}
    return {name: (value,) for name, value in found.items() if name_key(name) not in given}
