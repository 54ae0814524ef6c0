"""Whether an operation only reads, and whether it may destroy data, in the sense of MCP's hints."""

from apikin_core.attributes.values import SAFETY, UNKNOWN
from apikin_core.catalog.model import Item
from apikin_core.names import name_key
from apikin_core.text.analyzer import stem
from apikin_core.text.lexicon import ACTION, EFFECT, VERBS
from apikin_core.text.outline import Outline

_SAFE_METHODS = frozenset(("GET", "HEAD", "OPTIONS", "TRACE", "QUERY"))  # RFC 9110, section 9.2.1
_OVERWRITING_METHODS = frozenset(("DELETE", "PUT", "PATCH"))
_HARMFUL = EFFECT["delete"] | ACTION["restart"] | ACTION["stop"]
_TRUTH = {"true": "true", "yes": "true", "false": "false", "no": "false"}
_NAMES = {name_key(name): name for name in SAFETY}


def with_safety(operation: Item, outline: Outline) -> dict[str, tuple[str, ...]]:
    """Its attributes, with `read_only` and `destructive` as declared, or else as they appear."""
    attributes, declared = {}, {}
    for name, values in operation.attributes.items():
        if name_key(name) not in _NAMES:
            attributes[name] = values
        elif truth := _TRUTH.get(" ".join(values).lower()):
            declared[_NAMES[name_key(name)]] = truth
    method = " ".join(attributes.get("method", ())).upper()
    if declared.get("read_only") == "true":
        found = "true", "false"
    elif method in _SAFE_METHODS:
        is_safe = "read_only" not in declared and not _may_write(outline)
        found = ("true", "false") if is_safe else (UNKNOWN, UNKNOWN)
    elif method in _OVERWRITING_METHODS or outline.actions & EFFECT["delete"]:
        found = "false", "true"
    else:
        found = "false" if method == "POST" else UNKNOWN, UNKNOWN
    values_of = dict(zip(SAFETY, found, strict=True)) | declared
    return attributes | {name: (value,) for name, value in values_of.items()}


def _may_write(outline: Outline) -> bool:
    """Some APIs change things by GET, as in `GET /cache/flush`."""
    words = [*outline.verbs.split(), *outline.path.partition("|")[0].split()[:1]]
    # A plural is a noun, as in `GET /stops`.
    verbs = (VERBS.get((stem(word),), 0) for word in words if not word.endswith("s"))
    return bool(outline.actions & ~EFFECT["read"]) or any(verb & _HARMFUL for verb in verbs)
