"""From a corpus to the structures of an index."""
