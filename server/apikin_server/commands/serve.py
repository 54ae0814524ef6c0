"""`apikin serve`."""

import os
from pathlib import Path

import click

from apikin.connection import DEFAULT_ADDRESS
from apikin_core.errors import ApikinError
from apikin_server.address import Address

_BLAS_THREAD_VARIABLES = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@click.command()
@click.option(
    "--index",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The file that `apikin build` wrote.",
)
@click.option(
    "--listen",
    type=Address.parse,
    default=DEFAULT_ADDRESS,
    show_default=True,
    metavar="HOST:PORT",
    help="Where to serve gRPC. Port 0 picks a free port.",
)
@click.option(
    "--http",
    type=Address.parse,
    metavar="HOST:PORT",
    help="Where to serve Prometheus metrics, at /metrics.",
)
def serve(index: Path, listen: Address, http: Address | None) -> None:
    """Serve an index over gRPC until interrupted."""
    # A query's arrays are too small to gain from threads, each of which costs memory.
    # BLAS reads these as NumPy loads, so the daemon is imported after them.
    os.environ.update(dict.fromkeys(_BLAS_THREAD_VARIABLES, "1"))
    from apikin_server import daemon

    try:
        daemon.serve(index, listen, http)
    except ApikinError as error:
        raise click.ClickException(str(error)) from None
