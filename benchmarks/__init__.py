"""Measurements of speed and quality. They need data and peers that the tests do not."""
