"""Looking at an index without ranking."""
