"""From files to what the later stages learn from."""
