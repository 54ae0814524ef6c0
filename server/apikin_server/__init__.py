"""The daemon: serves one index file over gRPC."""
