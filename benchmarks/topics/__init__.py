"""Measures the topic model, and the strategy `topic-mfi`."""
