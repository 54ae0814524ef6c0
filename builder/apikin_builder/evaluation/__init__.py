"""Ranking quality on a judged set: loading it, the metrics, and the runs that use them."""
