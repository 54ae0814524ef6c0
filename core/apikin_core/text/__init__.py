"""From text to terms and vectors, the same way in the builder and the daemon."""
