"""`apikin mcp`."""

import click

from apikin import LocalIndex, Recommender
from apikin.cli.connecting import with_client_or_index
from apikin_server.mcp.following import FollowedIndex
from apikin_server.mcp.stdio import serve_stdio


@click.command()
@with_client_or_index
def mcp(client: Recommender) -> None:
    """Be an MCP server for a host, over standard input and output.

    Its tools, search_tools and get_tool, answer from --index or from the daemon at --address.
    An index that is rebuilt is used from the next call on.
    """
    if isinstance(client, LocalIndex):
        serve_stdio(FollowedIndex(click.get_current_context().params["index"], client).current)
    else:
        serve_stdio(lambda: client)
