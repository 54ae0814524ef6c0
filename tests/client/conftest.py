import asyncio
import inspect
import socket

import pytest
from click.testing import CliRunner

import apikin
from apikin.cli import main
from tests.client.http_client import HttpClient


class Awaited:
    """An AsyncClient behind Client's interface, so that one suite tests both."""

    def __init__(self, client, runner):
        self._client = client
        self._runner = runner

    def __getattr__(self, name):
        def call(*arguments, **keywords):
            result = getattr(self._client, name)(*arguments, **keywords)
            return self._iterate(result) if inspect.isasyncgen(result) else self._runner.run(result)

        return call

    def _iterate(self, generator):
        async def step():
            return await anext(generator, None)

        while (value := self._runner.run(step())) is not None:
            yield value


@pytest.fixture(params=["sync", "async"])
def connect(request):
    """Makes clients of either kind, and closes them afterwards."""
    clients = []

    def connect(address, **options):
        if request.param == "sync":
            clients.append(apikin.Client(address, **options))
        else:
            clients.append(Awaited(apikin.AsyncClient(address, **options), runner))
        return clients[-1]

    with asyncio.Runner() as runner:
        yield connect
        for client in clients:
            client.close()


@pytest.fixture
def client(connect, daemon):
    return connect(daemon.address)


@pytest.fixture(params=["open", "Client", "AsyncClient", "HTTP"])
def recommender(request, daemon, sample_index):
    """The sample, through each interface in turn."""
    with asyncio.Runner() as runner:
        made = {
            "open": lambda: apikin.open(sample_index),
            "Client": lambda: apikin.Client(daemon.address),
            "AsyncClient": lambda: Awaited(apikin.AsyncClient(daemon.address), runner),
            "HTTP": lambda: HttpClient(daemon.http),
        }[request.param]()
        yield made
        made.close()


@pytest.fixture
def absent():
    """An address that is ours, where nothing listens."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


@pytest.fixture
def silent():
    """An address that accepts connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"127.0.0.1:{listener.getsockname()[1]}"


@pytest.fixture
def cli(daemon):
    """Runs the command in this process, against the sample's daemon."""

    def run(*arguments, **environment):
        environment = {"APIKIN_ADDRESS": daemon.address} | environment
        return CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)

    return run
