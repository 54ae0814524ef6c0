"""Finding candidates: a query's terms, their postings, sentence vectors and filters."""
