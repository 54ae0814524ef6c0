"""Ranking quality through the daemon, beside the peers that a user would otherwise pick."""
