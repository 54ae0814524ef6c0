"""Where the daemon listens."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

from apikin_core.errors import ApikinError

LOOPBACK = "127.0.0.1"


class ListenError(ApikinError):
    """An address cannot be listened on."""


class Address(NamedTuple):
    """A host and a TCP port. Port 0 asks for any free one."""

    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read HOST:PORT, [IPV6]:PORT, or a port alone, which means loopback."""
        host, _, port = text.rpartition(":")
        if not (port.isdecimal() and int(port) <= 65_535):
            raise ValueError(f"{text!r} is not HOST:PORT with a port from 0 to 65535")
        return cls(host.strip("[]") or LOOPBACK, int(port))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @contextmanager
    def reserved(self, option: str) -> Iterator[Self]:
        """Hold the port for this daemon's workers alone, even while none of them is running.

        The value has the port that was picked, if the port was 0.
        """
        with (
            self.listen(option, shared=False) as claim,  # fails if anyone else has the port
            socket.socket(claim.family) as holder,  # never listens, so it is given no connections
        ):
            claim.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # past closed connections
            if claim.family == socket.AF_INET6:
                holder.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)  # as the claim is
            holder.bind(claim.getsockname())
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)  # bars the next claim
            claim.close()
            yield self._replace(port=holder.getsockname()[1])

    def listen(self, option: str, *, shared: bool = True) -> socket.socket:
        """Open a listening socket, or say why not and which command-line option to change."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            found = socket.getaddrinfo(self.host, self.port, family, socket.SOCK_STREAM)
            return socket.create_server(found[0][4], family=family, reuse_port=shared)
        except (socket.gaierror, UnicodeError):
            cause = "unknown host"
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
        raise ListenError(f"cannot listen on {self} ({cause}): choose another with {option}")
