"""The blocking client of a daemon."""

from collections.abc import Generator
from time import monotonic, sleep
from typing import Any

import grpc
from google.protobuf.message import Message

from apikin.blocking import Recommender
from apikin.connection import Connection
from apikin.retries import PAUSE_SECONDS


class Client(Connection, Recommender):
    """Calls a daemon. Keep one for the life of a program; threads may share it."""

    _grpc = grpc

    def close(self) -> None:
        """Drops the connections, and cancels any calls still running."""
        for channel in self._open_channels:
            channel.close()

    def _call(self, method: str, request: Message, seconds: float) -> Any:
        send, deadline = self._method(method), monotonic() + seconds
        while True:
            try:
                reply = send(request, timeout=seconds, metadata=self._metadata)
            except grpc.RpcError as failure:
                self._raise_unless_retried(failure, deadline)
            else:
                self._retry_window.reset()
                return reply
            sleep(PAUSE_SECONDS)
            seconds = deadline - monotonic()

    def _replies(self, method: str, request: object, seconds: float) -> Generator[Any, None, None]:
        call = self._method(method)(request, timeout=seconds, metadata=self._metadata)
        try:
            yield from call
        except grpc.RpcError as failure:
            raise self._error(failure) from failure
        finally:
            call.cancel()
