"""Reading the MFI-tree and the lattice."""

from collections.abc import Iterator

import numpy as np

from apikin_core.arrays import NO_ROWS, Ints, distinct
from apikin_core.store.layout import Lattice, MfiTree


def companions(tree: MfiTree, item: int) -> Ints:
    """Algorithm 1 of the paper: all that share a pattern with `item`, ascending.

    It follows the item's node-links, collecting each node's ancestors and descendants. Both come
    as slices, so the work in Python is per branching and not per node.
    """
    slices = [NO_ROWS]
    node = int(tree.header[item])
    while node != -1:
        slices.append(tree.item[node + 1 : tree.subtree_end[node]])
        slices += _runs_to(tree, int(tree.parent[node]))
        node = int(tree.node_link[node])
    return distinct(np.concatenate(slices))


def paths(tree: MfiTree) -> Iterator[Ints]:
    """Each pattern's items, ascending. No pattern contains another, so each ends at a leaf."""
    leaves = np.flatnonzero(tree.subtree_end[1:] == np.arange(2, len(tree.item) + 1)) + 1
    for leaf in leaves.tolist():
        yield np.concatenate(_runs_to(tree, leaf))


def _runs_to(tree: MfiTree, node: int) -> list[Ints]:
    """The items from the root down to a node, as slices."""
    slices = []
    while node > 0:  # the root has no item
        top = tree.run_start[node]
        slices.append(tree.item[top : node + 1])
        node = int(tree.parent[top])
    return slices[::-1]


def concepts_within(lattice: Lattice, items: Ints) -> Ints:
    """The concepts whose intent is a non-empty subset of `items`."""
    concepts, held = np.unique(lattice.concepts_with.take(items).values, return_counts=True)
    starts = lattice.intents.starts
    return concepts.compress(held == starts.take(concepts + 1) - starts.take(concepts))


def patterns_within(lattice: Lattice, items: Ints) -> Ints:
    concepts = concepts_within(lattice, items)
    return concepts[lattice.maximal.take(concepts)]
