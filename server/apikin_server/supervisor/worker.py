"""A process that answers calls, from whichever copy of the index the supervisor last sent."""

import asyncio
import gc
import os
import signal
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path

from apikin_core.engine import Engine
from apikin_core.errors import ApikinError
from apikin_server.grpc import rpc, runtime
from apikin_server.logs import log_as_json
from apikin_server.metrics.counters import Metrics
from apikin_server.service.call import State
from apikin_server.settings import GRACE_SECONDS, KILL_SECONDS, Settings
from apikin_server.supervisor.subprocesses import PIPE_CLOSED, receive_file

_COLLECT_SECONDS = 1.0


def main(pipe: Connection) -> None:
    with suppress(*PIPE_CLOSED):
        settings, board, number = pipe.recv()
        log_as_json(settings.log_level)
        if settings.http:
            import_module("apikin_server.http.web")  # slow, so done during the index's check
        # Exempt the modules from garbage collection, but not the engine, which a swap replaces.
        gc.freeze()
        try:
            state = State(_receive_engine(pipe), Metrics(board, number, settings.workers))
            runtime.run(_serve(pipe, settings, state))
        except ApikinError as error:
            pipe.send(str(error))


async def _serve(pipe: Connection, settings: Settings, state: State) -> None:
    loop = asyncio.get_running_loop()
    stop, orphaned = asyncio.Event(), threading.Event()
    loop.add_signal_handler(signal.SIGTERM, stop.set)
    async with AsyncExitStack() as http:
        if settings.http:
            from apikin_server.http.web import serving_http

            await http.enter_async_context(
                serving_http(state, settings.http, GRACE_SECONDS, settings.security)
            )
        server, _ = runtime.bound_server(settings.listen, settings.security)
        health = await rpc.add_services(server, state, settings.security)
        await server.start()
        wake = partial(loop.call_soon_threadsafe, stop.set)
        threading.Thread(
            target=_follow_supervisor, args=(pipe, state, orphaned, wake), daemon=True
        ).start()

        await stop.wait()
        await health.enter_graceful_shutdown()
        if not orphaned.is_set():  # or a new daemon may be waiting for the port
            await asyncio.sleep(settings.stop_delay)
        await asyncio.gather(server.stop(GRACE_SECONDS), http.aclose())
    os._exit(0)  # a cancelled query's thread is not worth waiting for


def _follow_supervisor(
    pipe: Connection, state: State, orphaned: threading.Event, stop: Callable[[], object]
) -> None:
    """Swap in each index that arrives. When the supervisor is gone, end the process."""
    retired: weakref.WeakSet[Engine] = weakref.WeakSet()
    with suppress(*PIPE_CLOSED):
        pipe.send(None)
        while True:
            # A failed call's traceback can hold an old engine in a cycle, and with it the old map.
            while retired and not pipe.poll(_COLLECT_SECONDS):
                gc.collect()
            pipe.send(_swap(pipe, state, retired))
    orphaned.set()
    stop()
    time.sleep(KILL_SECONDS)
    os._exit(1)


def _swap(pipe: Connection, state: State, retired: weakref.WeakSet[Engine]) -> str | None:
    try:
        engine = _receive_engine(pipe)
    except ApikinError as error:
        return str(error)
    retired.add(state.engine)
    state.engine = engine
    return None


def _receive_engine(pipe: Connection) -> Engine:
    with receive_file(pipe) as copy:
        try:
            engine = Engine.open(Path(f"/dev/fd/{copy.fileno()}"), verify=False)
            engine.warm_up()
            return engine
        except Exception as error:  # the checker opened it, so this worker is short of something
            raise ApikinError(f"a worker cannot open the index: {error!r}") from None
