"""The offline builder: descriptions in, one index file out."""
