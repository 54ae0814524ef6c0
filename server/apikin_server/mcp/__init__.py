"""The Model Context Protocol: apikin as a server of two tools, and `pull`, a client."""
