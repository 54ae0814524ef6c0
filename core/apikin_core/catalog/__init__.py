"""The catalogue: its model, and the readers that fill it from description files."""
