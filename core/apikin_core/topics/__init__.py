"""Topic vectors and semantic patterns, as the daemon uses them. Training is in the builder."""
