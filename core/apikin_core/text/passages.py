"""The text that an item is encoded as."""

from apikin_core.catalog.model import Item, Parameter, Service
from apikin_core.text.analyzer import spaced
from apikin_core.text.fields import signature
from apikin_core.text.outline import VERSION, without_method

_SERVICE_CHARACTERS = 768  # more than the encoder reads
_OPERATION_CHARACTERS = 160  # of prose: what follows is mostly about permissions and limits
_LISTED = 12  # operations or parameters


def passage_of(item: Item, service: Service) -> str:
    """Parameters blur what an item is for, so they only replace missing prose.

    An operation's passage leaves out its service, which has a vector of its own.
    """
    parts = [item.summary, item.description]
    if isinstance(item, Service):
        operations = item.operations[:_LISTED]
        if any(parts) or len(operations) > 1:
            parts += [each.summary or spaced(each.name) for each in operations]
        else:
            parts += [each.summary or each.description for each in operations]
    elif item.description.startswith(item.summary):
        del parts[0]
    if not any(parts):
        sides = zip(("takes", "returns"), signature(item), strict=True)
        parts = [f"{verb} {', '.join(map(_named, side[:_LISTED]))}" for verb, side in sides if side]
    prose = ". ".join(filter(None, parts))
    if item is service:
        return f"{spaced(item.name)}: {prose}"[:_SERVICE_CHARACTERS]
    name = " ".join(dict.fromkeys(spaced(VERSION.sub(" ", without_method(item.name))).split()))
    return f"{name[-_OPERATION_CHARACTERS:]}: {prose[:_OPERATION_CHARACTERS]}"


def _named(parameter: Parameter) -> str:
    inside = " ".join(map(spaced, parameter.fields[: _LISTED // 2]))
    return f"{spaced(parameter.name)} ({inside})" if inside else spaced(parameter.name)
