"""`apikin bench`: a load generator for a running daemon."""
