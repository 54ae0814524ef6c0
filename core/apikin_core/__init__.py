"""What the builder and the daemon share: the catalogue model, text, the store and ranking."""
