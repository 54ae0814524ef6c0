"""Checks definitions against an independent validator, their sources and a mock."""
