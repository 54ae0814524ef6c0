"""The index file: what it holds, and the only code that knows how it lies in LMDB."""
