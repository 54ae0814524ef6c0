"""Reads an `mcpServers` file. No message quotes a value, since any may be a secret."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from yarl import URL

from apikin_core.catalog.syntax import decode
from apikin_core.catalog.values import as_mapping, is_true
from apikin_core.errors import DescriptionError
from apikin_server.mcp.pull.errors import PullError
from apikin_server.mcp.pull.variables import Variables

_URL_FIELDS = ("url", "serverUrl", "httpUrl")
_TRANSPORTS = {"stdio": "command", "local": "command", "http": "url", "streamablehttp": "url"}
_UNSUPPORTED_FIELDS = {
    "envFile": 'export its variables, and name them in "env" as ${env:NAME}',
    "headersHelper": 'give the credentials in "headers"',
}
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")


@dataclass(frozen=True, repr=False)
class StdioServer:
    command: str
    args: list[str]
    env: dict[str, str]
    cwd: str | None


@dataclass(frozen=True, repr=False)
class HttpServer:
    url: URL
    headers: dict[str, str]


def read_entries(path: Path) -> dict[str, Any]:
    """Each server's entry by its key, unchecked: a bad one fails alone, in `read_server`."""
    try:
        tree = as_mapping(json.loads(decode(path.read_bytes())))
    except OSError as error:
        raise PullError(f"{path}: {error.strerror}") from None
    except DescriptionError as error:
        raise PullError(f"{path}: {error}") from None
    except json.JSONDecodeError as error:
        raise PullError(f"{path}: line {error.lineno}: {_syntax_problem(error)}") from None
    except (RecursionError, ValueError):
        raise PullError(f"{path}: nested too deeply, or a number is too long") from None
    sections = (
        as_mapping(tree.get("mcp")).get("servers"),
        tree.get("servers"),
        tree.get("mcpServers"),
    )
    entries = {key: entry for section in sections for key, entry in as_mapping(section).items()}
    if not entries:
        raise PullError(f'{path}: no servers; expected {{"mcpServers": {{"NAME": {{...}}}}}}')
    return entries


def _syntax_problem(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :]
    if rest.startswith(("//", "/*")):
        return "comments are not supported; pull from a copy without them"
    problem = f"invalid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
    return problem + ("; is there a comma too many before it?" if rest[:1] in ("}", "]") else "")


def is_disabled(entry: object) -> bool:
    fields = as_mapping(entry)
    return is_true(fields.get("disabled")) or fields.get("enabled") in (False, "false")


def read_server(entry: object, variables: Variables) -> StdioServer | HttpServer:
    fields = dict(as_mapping(entry))
    fields["url"] = next(filter(None, map(fields.get, _URL_FIELDS)), None)
    for name, advice in _UNSUPPORTED_FIELDS.items():
        if fields.get(name):
            raise PullError(f'"{name}" is not supported; {advice}')
    if _deciding_field(fields) == "url":
        return _http_server(fields, variables)
    args = fields.get("args") or []
    if type(args) is not list:
        raise PullError('"args" must be a list of strings')
    return StdioServer(
        command=_text(fields["command"], '"command"', variables),
        args=[_text(arg, 'each of "args"', variables) for arg in args],
        env=_texts(fields, "env", variables),
        cwd=_text(fields["cwd"], '"cwd"', variables) if fields.get("cwd") else None,
    )


def _deciding_field(fields: dict[str, Any]) -> str:
    """Whether the server is reached by its `command` or its `url`."""
    kind = re.sub(r"[-_ ]", "", str(fields.get("type") or fields.get("transportType") or ""))
    if kind.lower() == "sse":
        raise PullError(
            'the older HTTP+SSE transport is not supported; use "type": "http" with the '
            "server's streamable HTTP URL, which often ends in /mcp"
        )
    if kind:
        if not (name := _TRANSPORTS.get(kind.lower())):
            raise PullError('its "type" is not supported; use "stdio" or "http"')
        if not fields.get(name):
            raise PullError(f'its "type" needs a "{name}"')
        return name
    given = [name for name in ("command", "url") if fields.get(name)]
    if len(given) != 1:
        raise PullError('needs either a "command" or a "url"')
    return given[0]


def _http_server(fields: dict[str, Any], variables: Variables) -> HttpServer:
    try:
        url = URL(_text(fields["url"], '"url"', variables).strip())
    except ValueError:
        raise PullError('"url" is not a valid URL') from None
    if url.scheme not in ("http", "https") or not url.raw_host:
        raise PullError('"url" must start with http:// or https:// and a host')
    headers = {name: text.strip() for name, text in _texts(fields, "headers", variables).items()}
    if any(not _HEADER_NAME.fullmatch(n) or _CONTROL.search(v) for n, v in headers.items()):
        raise PullError('one of "headers" has a character that HTTP forbids, such as a line break')
    return HttpServer(url, headers)


def _texts(fields: dict[str, Any], name: str, variables: Variables) -> dict[str, str]:
    values = fields.get(name) or {}
    if type(values) is not dict:
        raise PullError(f'"{name}" must be an object of names and strings')
    return {
        key: _text(value, f'each value of "{name}"', variables)
        for key, value in values.items()
        if value is not None
    }


def _text(value: object, what: str, variables: Variables) -> str:
    if isinstance(value, int | float):  # a port, or true
        return json.dumps(value)
    if not isinstance(value, str):
        raise PullError(f"{what} must be a string")
    return variables.expand(value)
