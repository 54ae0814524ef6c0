"""`apikin pull`: the only code that starts or contacts MCP servers. `run.py` is the way in."""
