"""The options with which every command reaches a daemon."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any

import click

from apikin.cli.options import AMOUNT
from apikin.client import Client
from apikin.connection import DEFAULT_ADDRESS, DEFAULT_TIMEOUT
from apikin.credentials import read_token

# Not --tls-cert and --tls-key: their variables name the daemon's files, often in the same shell.
_OPTIONS = (
    click.option(
        "--address",
        metavar="HOST:PORT",
        default=DEFAULT_ADDRESS,
        show_default=True,
        help="Where the daemon listens. Commas separate replicas.",
    ),
    click.option(
        "--timeout",
        type=AMOUNT,
        metavar="SECONDS",
        default=DEFAULT_TIMEOUT,
        show_default=True,
        help="How long to wait for an answer.",
    ),
    click.option("--token-file", metavar="FILE", help="The bearer token. Or set APIKIN_TOKEN."),
    click.option("--tls", is_flag=True, help="Use TLS. Every other --tls option implies it."),
    click.option("--tls-ca", metavar="FILE", help="Trust this authority, not the public ones."),
    click.option("--tls-client-cert", metavar="FILE", help="The certificate for mutual TLS."),
    click.option("--tls-client-key", metavar="FILE", help="That certificate's key."),
    click.option("--tls-server-name", metavar="NAME", help="The name in the daemon's certificate."),
    click.option("--insecure", is_flag=True, help="Send the token to other machines without TLS."),
)


def with_client(command: Callable[..., None]) -> Callable[..., None]:
    """Adds these options, and passes a client in place of all that are keywords of `Client`."""

    @wraps(command)
    def connected(token_file: str | None, **given: Any) -> None:
        settings = {name: given.pop(name) for name in signature(Client).parameters if name in given}
        token = None if token_file is None else read_token(token_file)
        with Client(token=token, **settings) as client:
            command(client, **given)

    for option in reversed(_OPTIONS):
        option(connected)
    return connected
