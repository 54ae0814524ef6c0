"""A request's URL as a template, without its query and its credentials."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from apikin_core.catalog.formats.postman.credentials import HIDDEN, Redactor, is_secret
from apikin_core.catalog.formats.postman.entries import Entry, entries_of, form_entries, text_of
from apikin_core.catalog.values import as_list, as_mapping

VARIABLE = re.compile(r"\{\{([^{}]*)\}\}")

_MAX_URL_CHARS = 2_000
_MAX_VARIABLE_DEPTH = 4
_MAX_VARIABLES = 16  # in one host
_URL = re.compile(r"((?:[^/?#]*://)?[^/?#]*)([^?#]*)\??([^#]*)")
_USER = re.compile(r"(^|://)([^/]*)@")


class Url(NamedTuple):
    """As written, with credentials and `{{variables}}`."""

    origin: str
    path: str
    query: list[Entry]
    variables: list[Entry]  # of the path


def url_of(value: object) -> Url:
    """Postman goes by the parts where there are any, and otherwise by `raw`."""
    node = as_mapping(value)
    origin, path, query = _split(text_of(node.get("raw") if node else value))
    if node.get("host") or node.get("path"):
        protocol, port = text_of(node.get("protocol")), text_of(node.get("port"))
        if host := ".".join(map(text_of, as_list(node.get("host")))):
            origin = (protocol and f"{protocol}://") + host + (port and f":{port}")
        segments = (as_mapping(each).get("value", each) for each in as_list(node.get("path")))
        written = "/".join(map(text_of, segments)).removeprefix("/")
        origin, path, _ = _split(f"{origin}/{written}" if written else origin)
    listed = entries_of(node.get("query")) or form_entries(query)
    return Url(origin, path, listed, entries_of(node.get("variable")))


def password_of(url: Url) -> str:
    found = _USER.search(url.origin)
    return found[2].rpartition(":")[2] if found else ""


def base_template(origin: str, variables: Mapping[str, Entry], redactor: Redactor) -> str:
    """The variables that stand for the server take their values. No other variable does."""

    def value(found: re.Match[str]) -> str:
        variable = variables.get(found[1])
        if variable is None or is_secret(variable):
            return found[0]
        return variable.value[:_MAX_URL_CHARS] or found[0]

    path = ""
    for _ in range(_MAX_VARIABLE_DEPTH):
        expanded = VARIABLE.sub(value, _USER.sub(r"\1", origin), count=_MAX_VARIABLES)
        origin, inner, _query = _split(expanded)
        path = inner.rstrip("/") + path
    origin = redactor.name(VARIABLE.sub(_placeholder, _USER.sub(r"\1", origin)))
    if origin and "://" not in origin and not origin.startswith("{"):
        origin = f"http://{origin}"  # as Postman sends it
    return origin.replace(HIDDEN, "{host}") + path_template(path, redactor, "secret")


def path_template(path: str, redactor: Redactor, stand_in: str = "id") -> str:
    """`:id` and `{{id}}` become `{id}`. So does a segment that may be a token."""
    segments, hidden = [], 0
    for written in path[:_MAX_URL_CHARS].split("/"):
        segment = redactor.name(written)
        if HIDDEN in segment:
            hidden += 1
            segment = f"{{{stand_in}{hidden if hidden > 1 else ''}}}"
        elif segment.startswith(":") and segment[1:]:
            name, dot, suffix = segment[1:].partition(".")
            segment = f"{{{name}}}{dot}{suffix}"
        segments.append(VARIABLE.sub(_placeholder, segment) if "{{" in segment else segment)
    return "/".join(segments)


def _placeholder(found: re.Match[str]) -> str:
    return "{" + (found[1].strip(" $").replace("/", "_") or "value") + "}"


def _split(url: str) -> tuple[str, str, str]:
    found = _URL.match(url.strip())
    assert found, "every part is optional"
    return found[1][:_MAX_URL_CHARS], found[2], found[3]
