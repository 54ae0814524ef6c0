"""Sign bits of sentence vectors. The more of them two share, the nearer (Charikar, 2002)."""

import numpy as np
from numpy.typing import NDArray

from apikin_core.arrays import Floats, Ints

Signs = NDArray[np.uint64]

_ROWS_AT_ONCE = 8_192  # bounds the memory of vectors as floats


def centre_and_signs(codes: NDArray[np.int8], scales: Floats, rows: Ints) -> tuple[Floats, Signs]:
    """The mean vector, and words × `rows`. Some models put all vectors on one side of zero."""
    centre = np.einsum("i,id->d", scales, codes) / len(codes)
    blocks = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    signs = [sign_bits(codes[block] * scales[block, None], centre) for block in blocks]
    return centre, np.ascontiguousarray(np.concatenate(signs).T)


def sign_bits(vectors: Floats, centre: Floats) -> Signs:
    """Vectors × words, with a bit for each component that is above the centre's."""
    packed = np.zeros((len(vectors), -(-len(centre) // 64) * 8), np.uint8)
    bits = np.packbits(vectors > centre, axis=1)
    packed[:, : bits.shape[1]] = bits
    return packed.view(np.uint64)
