"""MCP over standard input and output: one message a line."""

import asyncio
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from apikin import Recommender
from apikin_server.mcp.messages import MAX_MESSAGE_BYTES
from apikin_server.mcp.server import Server


def serve_stdio(recommender: Callable[[], Recommender]) -> None:
    """Answers each message in turn, until either stream is closed."""

    async def ask(method: str, **keywords: Any) -> Any:
        return getattr(recommender(), method)(**keywords)

    server = Server(ask)
    with suppress(BrokenPipeError), _take_standard_output() as output, asyncio.Runner() as runner:
        for line in _lines(sys.stdin.buffer):
            output.write(runner.run(server.answer(line)).line)
            output.flush()


def _take_standard_output() -> BinaryIO:
    """Whatever a library prints from now on, even from C, goes to standard error."""
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return output


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line that is too long, only enough to show that."""
    while line := stream.readline(MAX_MESSAGE_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_MESSAGE_BYTES)
        if len(line) > MAX_MESSAGE_BYTES or not line.isspace():
            yield line.removesuffix(b"\n")
