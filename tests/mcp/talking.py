"""Raw MCP messages, and ways to send them."""

import asyncio
import http.client
import json
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from apikin_server.child import APIKIN
from apikin_server.mcp.server import Server

NODE = Path(__file__).parent / "node"
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
}
REFUND = "tillfold-payments-v2.yaml#POST /payments/{payment_id}/refunds"

needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (NODE / "node_modules").is_dir()),
    reason="needs node, and `npm install` in tests/mcp/node",
)


def message(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()


def tool_call(name, **arguments):
    return message("tools/call", name=name, arguments=arguments)


def over_stdio(lines, *options):
    """The replies of one `apikin mcp` to these lines."""
    command = [*APIKIN, "mcp", *options]
    done = subprocess.run(command, input=b"\n".join(lines), capture_output=True, timeout=60)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def over_http(daemon, body, headers=(), verb="POST"):
    """The status, and the reply if there is one."""
    with closing(http.client.HTTPConnection(daemon.http, timeout=60)) as connection:
        connection.request(
            verb, "/mcp", body, {"Content-Type": "application/json", **dict(headers)}
        )
        response = connection.getresponse()
        return response.status, json.loads(response.read() or "null")


class InProcess:
    """A server over whatever `recommender()` gives. `asked` has the methods that it called."""

    def __init__(self, recommender):
        self.asked = []

        async def ask(method, **keywords):
            self.asked.append(method)
            return getattr(recommender(), method)(**keywords)

        self._server = Server(ask)

    def send(self, data):
        return json.loads(asyncio.run(self._server.answer(data)).line or "null")

    def result(self, name, **arguments):
        return self.send(tool_call(name, **arguments))["result"]

    def call(self, name, **arguments):
        result = self.result(name, **arguments)
        assert not result["isError"], result
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        return result["structuredContent"]

    def ids(self, query, **arguments):
        return [tool["id"] for tool in self.call("search_tools", query=query, **arguments)["tools"]]
