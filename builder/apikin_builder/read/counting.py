"""Counts the terms in each field of many items.

Catalogues repeat themselves, so each distinct text is split once and each distinct chunk is
analysed once. Two sparse products then give the counts: fields × texts × chunks × terms.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from apikin_core.arrays import Floats, Ints, Mask, int_lists
from apikin_core.text.analyzer import bulk_chunk_tokens
from apikin_core.text.fields import Fields

FIELD_COUNT = len(Fields._fields)


@dataclass(slots=True)
class Counts:
    matrix: sparse.csr_array  # (items × fields) × terms: an item's fields are adjacent rows
    terms: list[str]
    words: Counter[tuple[str, str]]  # how many chunks have each term and word, compounds aside

    @property
    def size(self) -> int:
        return int(self.matrix.shape[0]) // FIELD_COUNT

    def shown_words(self) -> list[str]:
        """For each term, its commonest word."""
        word_of = dict(sorted(self.words, key=lambda pair: (self.words[pair], pair)))
        return [word_of.get(term, term) for term in self.terms]

    def plain(self) -> Mask:
        """Which terms are words in their own right, and not only compounds."""
        plain = {term for term, _ in self.words}
        return np.array([term in plain for term in self.terms], np.bool_)

    def weighted_sum(self, weights: Floats | float = 1.0) -> sparse.csr_array:
        """Items × terms: the sum over fields, weighted by items × fields."""
        rows = self.matrix.shape[0]
        scales = np.full((self.size, FIELD_COUNT), weights, np.float32)
        starts = np.arange(0, rows + 1, FIELD_COUNT, dtype=np.int32)
        fold = sparse.csr_array((scales.ravel(), np.arange(rows, dtype=np.int32), starts))
        total = fold @ self.matrix
        total.sort_indices()
        return total


def count_terms(items: Iterable[Fields]) -> Counts:
    texts, chunks, terms = numbering(), numbering(), numbering()
    field_texts = [list(map(texts.__getitem__, field)) for fields in items for field in fields]
    text_chunks = [list(map(chunks.__getitem__, text.split())) for text in texts]
    analysed = list(map(bulk_chunk_tokens, chunks))
    chunk_terms = [[terms[token.term] for token in tokens] for tokens in analysed]
    seen = Counter(chain.from_iterable(analysed))
    text_terms = _ones(text_chunks, len(chunks)) @ _ones(chunk_terms, len(terms))
    return Counts(
        _ones(field_texts, len(texts)) @ text_terms,
        list(terms),
        Counter({token[:2]: times for token, times in seen.items() if not token.compound}),
    )


def merge_counts(parts: Sequence[Counts], order: Ints) -> Counts:
    """The items at `order` among all parts, with only their terms, in alphabetical order."""
    terms = sorted({term for part in parts for term in part.terms})
    number_of = {term: number for number, term in enumerate(terms)}
    rows = (order[:, None] * FIELD_COUNT + np.arange(FIELD_COUNT)).ravel()
    matrix = sparse.vstack(
        [_renumbered(p.matrix, [number_of[t] for t in p.terms], len(terms)) for p in parts], "csr"
    )[rows]
    words: Counter[tuple[str, str]] = Counter()
    for part in parts:
        words.update(part.words)
    used = np.zeros(len(terms), np.bool_)
    used[matrix.indices] = True
    return Counts(
        _renumbered(matrix, used.cumsum() - 1, int(used.sum())),
        [terms[number] for number in np.flatnonzero(used)],
        words,
    )


def numbering() -> defaultdict[str, int]:
    """Gives each new key the next number."""
    return defaultdict(count().__next__)


def _ones(rows: list[list[int]], width: int) -> sparse.csr_array:
    lists = int_lists(rows)
    ones = np.ones(len(lists.values), np.float32)
    return sparse.csr_array((ones, lists.values, lists.starts.astype(np.int32)), (len(rows), width))


def _renumbered(matrix: sparse.csr_array, numbers: ArrayLike, width: int) -> sparse.csr_array:
    columns = np.asarray(numbers, np.int32)[matrix.indices]  # `take` would widen every index
    return sparse.csr_array((matrix.data, columns, matrix.indptr), (matrix.shape[0], width))
