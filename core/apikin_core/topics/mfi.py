"""Reading the MFI-tree and the lattice."""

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
        ancestor = int(tree.parent[node])
        while ancestor > 0:  # the root has no item
            top = tree.run_start[ancestor]
            slices.append(tree.item[top : ancestor + 1])
            ancestor = int(tree.parent[top])
        node = int(tree.node_link[node])
    return distinct(np.concatenate(slices))


def concepts_within(lattice: Lattice, items: Ints) -> Ints:
    """The concepts whose intent is a non-empty subset of `items`."""
    concepts, held = np.unique(lattice.concepts_with.take(items).values, return_counts=True)
    starts = lattice.intents.starts
    return concepts.compress(held == starts.take(concepts + 1) - starts.take(concepts))


def patterns_within(lattice: Lattice, items: Ints) -> Ints:
    concepts = concepts_within(lattice, items)
    return concepts[lattice.maximal.take(concepts)]
