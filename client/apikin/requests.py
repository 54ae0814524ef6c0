"""Turns keywords into request messages, for both clients.

Only types are checked here. Ranges and limits are the daemon's to judge.
"""

import reprlib
from collections.abc import Callable, Iterable, Mapping
from numbers import Number
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from google.protobuf.message import Message

from apikin.connection import MAX_MESSAGE_BYTES
from apikin.errors import InvalidArgument
from apikin.query import File, NoneOf, Range
from apikin.v1 import recommender_pb2 as pb

_Request = TypeVar("_Request", bound=Message)

LEVELS = {"service": pb.LEVEL_SERVICE, "operation": pb.LEVEL_OPERATION}


def recommend(ids: object, options: Mapping[str, object]) -> pb.RecommendRequest:
    return _fill(pb.RecommendRequest(), {"ids": ids, **options}, _QUERY)


def from_query(query: object) -> pb.RecommendRequest:
    """The request for one query of a batch or a stream."""
    if isinstance(query, pb.RecommendRequest):
        return query
    if isinstance(query, Mapping):
        return _fill(pb.RecommendRequest(), query, _QUERY)
    raise InvalidArgument(
        f"a query must be a dict such as {{'text': 'send mail'}}, not {reprlib.repr(query)}"
    )


def get_item(id: object) -> pb.GetItemRequest:
    return _fill(pb.GetItemRequest(), {"id": id}, _LOOKUP)


def list_items(level: object, service: object, page_size: object) -> pb.ListItemsRequest:
    given = {"level": level, "service": service, "page_size": page_size}
    return _fill(pb.ListItemsRequest(), given, _LOOKUP)


def find_overlaps(
    file: object, exclude: object, min_score: object, limit: object
) -> pb.FindOverlapsRequest:
    given = {"file": file, "exclude": exclude, "min_score": min_score, "limit": limit}
    return _fill(pb.FindOverlapsRequest(), given, _QUERY)


def list_values(
    attribute: object, level: object, search: object, page_size: object
) -> pb.ListValuesRequest:
    given = {"attribute": attribute, "level": level, "search": search, "page_size": page_size}
    return _fill(pb.ListValuesRequest(), given, _LOOKUP)


def get_lattice(id: object) -> pb.GetLatticeRequest:
    return _fill(pb.GetLatticeRequest(), {"id": id}, _LOOKUP)


def get_index(pattern_limit: object) -> pb.GetIndexRequest:
    return _fill(pb.GetIndexRequest(), {"pattern_limit": pattern_limit}, _LOOKUP)


class _Keyword(NamedTuple):
    expects: str
    put: Callable[[Any, str, Any], None] = setattr


def _fill(request: _Request, given: Mapping[str, object], known: dict[str, _Keyword]) -> _Request:
    for name, value in given.items():
        if name not in known:
            raise InvalidArgument(f"unknown keyword {name!r}; use {', '.join(known)}")
        if value is None:
            continue
        expects, put = known[name]
        try:
            put(request, name, value)
        except (TypeError, ValueError, OverflowError):
            raise InvalidArgument(f"{name} must be {expects}, not {reprlib.repr(value)}") from None
    return request


def _several(values: object) -> Iterable[object]:
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        return (values,)
    return values


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Number):
        return str(value).lower()  # True is "true", as in a JSON record
    raise TypeError


def _texts(values: object) -> Iterable[str]:
    return map(_text, values if type(values) is list else _several(values))


def _by_attribute(value: object) -> Iterable[tuple[str, Any]]:
    if not isinstance(value, Mapping):
        raise TypeError
    return value.items()


def _put_ids(request: Message, name: str, ids: object) -> None:
    getattr(request, name).extend(_texts(ids))


def _put_level(request: Message, name: str, level: str) -> None:
    if level not in LEVELS:
        raise ValueError
    setattr(request, name, LEVELS[level])


def _put_file(request: pb.RecommendRequest | pb.FindOverlapsRequest, _: str, file: File) -> None:
    request.file.CopyFrom(file if isinstance(file, pb.DescriptionFile) else _read(Path(file)))


def _read(path: Path) -> pb.DescriptionFile:
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_MESSAGE_BYTES)
    except OSError as failure:
        raise InvalidArgument(f"cannot read {path}: {failure.strerror}") from None
    if len(content) == MAX_MESSAGE_BYTES:
        raise InvalidArgument(
            f"{path} is past the limit of {MAX_MESSAGE_BYTES >> 20} MiB; send a smaller description"
        )
    return pb.DescriptionFile(name=path.name, content=content)


def _put_profile(request: pb.RecommendRequest, _: str, profile: object) -> None:
    for attribute, values in _by_attribute(profile):
        request.profile[attribute].values.extend(_texts(values))


def _put_weights(request: pb.RecommendRequest, _: str, weights: object) -> None:
    for attribute, weight in _by_attribute(weights):
        request.weights[attribute] = weight


def _put_filter(request: pb.RecommendRequest, _: str, conditions: object) -> None:
    for attribute, condition in _by_attribute(conditions):
        request.filters.extend(_filters(attribute, condition))


def _filters(attribute: str, condition: object) -> list[pb.Filter]:
    filters, any_of = [], []
    for part in _several(condition):
        if isinstance(part, NoneOf):
            none_of = [text for values in part.values for text in _texts(values)]
            filters.append(pb.Filter(attribute=attribute, none_of=none_of))
        elif isinstance(part, Range):
            filters.append(
                pb.Filter(attribute=attribute, minimum=part.minimum, maximum=part.maximum)
            )
        else:
            any_of.append(_text(part))
    if any_of:
        filters.append(pb.Filter(attribute=attribute, any_of=any_of))
    if not filters:  # on the wire, "one of no values" would pass everything
        raise InvalidArgument(f"the filter on {attribute!r} has no values; give some, or drop it")
    return filters


_TEXT = _Keyword("a string of valid Unicode")
_IDS = _Keyword("an id or a list of ids", _put_ids)
_INTEGER = _Keyword("a whole number that fits in 32 bits")
_NUMBER = _Keyword("a number")
_LEVEL = _Keyword("'service' or 'operation'", _put_level)
_FLAG = _Keyword("True or False")

_QUERY = {
    "ids": _IDS,
    "text": _TEXT,
    "file": _Keyword("a path", _put_file),
    "profile": _Keyword("a dict of {attribute: values}", _put_profile),
    "weights": _Keyword("a dict of {attribute: number}", _put_weights),
    "level": _LEVEL,
    "strategy": _TEXT,
    "filter": _Keyword("a dict of {attribute: values, NoneOf or Range}", _put_filter),
    "unlike": _IDS,
    "exclude": _IDS,
    "limit": _INTEGER,
    "offset": _INTEGER,
    "min_score": _NUMBER,
    "diversity": _NUMBER,
    "collapse": _FLAG,
    "explain": _FLAG,
    "clusters": _INTEGER,
    "max_distance": _NUMBER,
}
_LOOKUP = {
    "id": _TEXT,
    "level": _LEVEL,
    "service": _TEXT,
    "attribute": _TEXT,
    "search": _TEXT,
    "page_size": _INTEGER,
    "pattern_limit": _INTEGER,
}
