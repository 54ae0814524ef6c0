"""Finds operations that do the same job: the ranker proposes, and a measure of sameness judges."""
