"""Fits the weights of the model of texts."""
