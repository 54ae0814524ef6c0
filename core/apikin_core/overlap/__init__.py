"""Finds the operations that do a draft's jobs, and those that a catalogue has twice."""
