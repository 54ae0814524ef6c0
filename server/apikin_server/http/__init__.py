"""The service as JSON over HTTP, with the explorer page."""
