"""Attributes and their values: naming them, and the distances of the DAMASK method."""
