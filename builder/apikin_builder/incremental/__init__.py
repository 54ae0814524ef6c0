"""What a rebuild takes over from the index that it replaces."""
