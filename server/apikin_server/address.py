"""Where the daemon listens."""

import os
import socket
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

    def listen(self, option: str) -> socket.socket:
        """Open a listening socket, or say why not and which command-line option to change."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            found = socket.getaddrinfo(self.host, self.port, family, socket.SOCK_STREAM)
            return socket.create_server(found[0][4], family=family)
        except (socket.gaierror, UnicodeError):
            cause = "unknown host"
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
        raise ListenError(f"cannot listen on {self} ({cause}): choose another with {option}")
