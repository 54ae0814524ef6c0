"""Pairs of operations in different APIs that are worth judging, from what the index has stored."""

from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Floats, IntLists, Ints, greatest, grouped
from apikin_core.overlap.search import Search
from apikin_core.rank import weights
from apikin_core.store.layout import Collection, Neighbours

_LEAST_LIKENESS = 0.35  # of a stored neighbour
_MOST_LINKS = 60_000  # the likest are kept, which bounds the work on a large catalogue
_MOST_CROWDED = 2_000  # operations searched afresh; those beyond rely on their links


class Links(NamedTuple):
    """Each set of versions is represented by its first admitted row."""

    of: IntLists  # for each row
    leaders: Ints  # the rows to start groups from, the most strongly linked first
    crowded: frozenset[int]  # those whose own API fills their stored list, and may hide others
    first_version: Ints  # for each admitted row


def find_links(search: Search, neighbours: Neighbours) -> Links:
    collection, api_of, size = search.collection, search.api_of, search.collection.size
    admitted, group = search.admitted.nonzero()[0], collection.versions.group
    first = np.full(int(group.max(initial=0)) + 1, size - 1, np.int32)
    np.minimum.at(first, group[admitted], admitted.astype(np.int32))
    first_version = first[group]

    near = neighbours.scores >= _LEAST_LIKENESS
    owners, listed = neighbours.rows.owners()[near], neighbours.rows.values[near]
    # Namesakes are linked in a row, not each to each: a group grows along its links.
    names, named = collection.named.owners(), collection.named.values
    follows = (names[1:] == names[:-1]).nonzero()[0]
    one = np.concatenate([owners, named[follows]])
    other = np.concatenate([listed, named[follows + 1]])
    namesakes = _topic_likeness(collection, named[follows], named[follows + 1])
    likeness = np.concatenate([neighbours.scores[near], namesakes])
    apart = (api_of[one] != api_of[other]) & search.admitted[one] & search.admitted[other]
    kept = greatest(apart.nonzero()[0], likeness[apart], _MOST_LINKS)
    one, other = (
        first_version[one[kept]].astype(np.int64),
        first_version[other[kept]].astype(np.int64),
    )
    pairs, places = np.unique([one * size + other, other * size + one], return_index=True)
    strength = np.bincount(pairs // size, np.tile(likeness[kept], 2)[places], minlength=size)

    siblings = np.bincount(owners[api_of[owners] == api_of[listed]], minlength=size)
    full = (2 * siblings > neighbours.rows.sizes()) & search.admitted
    full &= (first_version == np.arange(size)) & (strength == 0)
    # Small APIs first: in a large one, an operation's siblings are nearly always its likest.
    crowded = full.nonzero()[0]
    crowded = crowded[np.bincount(api_of)[api_of[crowded]].argsort(kind="stable")[:_MOST_CROWDED]]
    linked = (-strength).argsort(kind="stable")[: np.count_nonzero(strength)]
    return Links(
        grouped(pairs // size, pairs % size, size),
        np.concatenate([linked, crowded]),
        frozenset(crowded.tolist()),
        first_version,
    )


def _topic_likeness(collection: Collection, one: Ints, other: Ints) -> Floats:
    """Stands in for the likeness that was not stored. In blocks, to bound the memory."""
    vectors, cosines = collection.topic_vectors, np.empty(len(one), np.float32)
    for start in range(0, len(one), 4_096):
        block = slice(start, start + 4_096)
        cosines[block] = np.vecdot(vectors[one[block]], vectors[other[block]])
    likeness: Floats = np.tanh(weights.LIKENESS_TOTAL * cosines)
    return likeness
