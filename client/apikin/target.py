"""Turns one address, or those of several replicas, into what gRPC dials."""

import re
import socket
from collections.abc import Iterable, Iterator
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from apikin.errors import InvalidArgument, Unavailable

_HOST_PORT = re.compile(r"(?:\[([\w:.%]+)\]|([\w.-]+)):([0-9]{1,5})")


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def ip(self) -> IPv4Address | IPv6Address | None:
        """None for a host name."""
        try:
            return ip_address(self.host)
        except ValueError:
            return None


class Target:
    """HOST:PORT, or several of them in a list or between commas."""

    def __init__(self, address: str | Iterable[str]) -> None:
        given: object = address.split(",") if isinstance(address, str) else address
        self.endpoints = list(map(_endpoint, given)) if isinstance(given, Iterable) else []
        if not self.endpoints:
            raise InvalidArgument(f"address must be HOST:PORT or a list of them, not {address!r}")

    def __str__(self) -> str:
        return ",".join(map(str, self.endpoints))

    @property
    def is_loopback(self) -> bool:
        return all(
            endpoint.ip.is_loopback if endpoint.ip else endpoint.host.lower() == "localhost"
            for endpoint in self.endpoints
        )

    @property
    def may_be_several(self) -> bool:
        """Whether there may be replicas to balance over: a name can have many records."""
        return len(self.endpoints) > 1 or self.endpoints[0].ip is None

    def uri(self) -> str:
        """gRPC looks up a single name itself, and again after a failure.

        Its lists hold only IP addresses, so the names in a list are looked up here, once.
        """
        if len(self.endpoints) == 1:
            return f"dns:///{self}"
        found = dict.fromkeys(one for named in self.endpoints for one in _resolve(named))
        if not found:
            raise Unavailable(f"no host of {self} is known; check the names")
        return "ipv6:" + ",".join(map(str, found))


def _endpoint(text: object) -> Endpoint:
    match = _HOST_PORT.fullmatch(text.strip()) if isinstance(text, str) else None
    if not match or not 0 < int(match[3]) <= 65_535:
        raise InvalidArgument(f"address must be HOST:PORT, not {text!r}")
    return Endpoint(match[1] or match[2], int(match[3]))


def _resolve(endpoint: Endpoint) -> Iterator[Endpoint]:
    """Its addresses in IPv6 form, since a list has one family. An unknown host is one down."""
    with suppress(socket.gaierror, UnicodeError):
        for family, *_, (host, *_) in socket.getaddrinfo(*endpoint, type=socket.SOCK_STREAM):
            mapped = f"::ffff:{host}" if family == socket.AF_INET else str(host)
            yield Endpoint(mapped, endpoint.port)
