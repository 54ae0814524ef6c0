"""Bounds the calls that hold much memory while they run, however slowly their replies are read."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from apikin_core.errors import ApikinError
from apikin_server.service.admission import Queue

READ_AHEAD_BYTES = (
    256 << 10
)  # most drafts' replies fit, so their work ends whatever the reader does
PATIENCE_SECONDS = 2.0  # for a reader to take that much, once another call wants its place


class SlowReaderError(ApikinError):
    """A stream lost its place."""

    status = "RESOURCE_EXHAUSTED"


class Lane(Queue):
    """A call keeps its place while its replies are made, not while they wait to be read."""

    async def stream(
        self, source: AsyncGenerator[bytes, None], *, admitted: bool = False
    ) -> AsyncGenerator[bytes, None]:
        """The source starts once it has a place, and is closed when the reader leaves."""
        replies = _Replies()
        making = asyncio.create_task(self._make(source, replies, admitted))
        making.add_done_callback(replies.end)
        try:
            while (reply := await replies.take()) is not None:
                yield reply
            making.result()
        finally:
            making.cancel()
            del making  # or its error's traceback would form a cycle that keeps the request

    async def _make(
        self, source: AsyncGenerator[bytes, None], replies: "_Replies", admitted: bool
    ) -> None:
        await self.enter(admitted=admitted)
        try:
            async with aclosing(source):
                async for reply in source:
                    if replies.size_bytes > READ_AHEAD_BYTES:
                        await self._wait_for_reader(replies)
                    replies.add(reply)
        finally:
            self.leave()

    async def _wait_for_reader(self, replies: "_Replies") -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await replies.all_taken.wait()
                    return
            if self.waiting:
                raise SlowReaderError(
                    "the stream was not read while other calls waited: "
                    "call again, and read it without pausing"
                )


class _Replies:
    """Those that are made and not yet read."""

    def __init__(self) -> None:
        self.size_bytes = 0
        self.all_taken = asyncio.Event()
        self._replies: deque[bytes | None] = deque()
        self._added = asyncio.Event()

    def add(self, reply: bytes) -> None:
        self.size_bytes += len(reply)
        self.all_taken.clear()
        self._replies.append(reply)
        self._added.set()

    def end(self, making: "asyncio.Task[None]") -> None:
        if not making.cancelled():
            making.exception()  # or asyncio would log an abandoned error, and the query with it
        self._replies.append(None)
        self._added.set()

    async def take(self) -> bytes | None:
        while not self._replies:
            self._added.clear()
            await self._added.wait()
        reply = self._replies.popleft()
        self.size_bytes -= len(reply or b"")
        if not self._replies:
            self.all_taken.set()
        return reply
