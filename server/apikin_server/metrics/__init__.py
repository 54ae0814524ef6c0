"""Latencies and errors, counted in memory that all workers share."""
