"""Ranking quality on judged queries or on profiles: loading them, the metrics, and the runs."""
