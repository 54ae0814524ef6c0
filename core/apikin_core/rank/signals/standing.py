"""What speaks for an item whatever is asked."""

import numpy as np

from apikin_core.arrays import Floats, Ints
from apikin_core.compiled import subkernel
from apikin_core.rank.signals.service import Naming
from apikin_core.search.parsed import SubjectArrays
from apikin_core.search.standing import STANDING, from_half

FEATURES = STANDING
_SIZE = STANDING.index("service size")


@subkernel
def fill(table: Floats, first: int, rows: Ints, subjects: SubjectArrays, naming: Naming) -> None:
    for place, row in enumerate(rows):
        for column in range(len(FEATURES)):
            table[first + column, place] = from_half(subjects.standing[row, column])
        # One of thousands is less likely to be wanted, unless its service was asked for.
        strength = naming.best[naming.place_of[subjects.service_of[row]]]
        table[first + _SIZE, place] *= 1 - min(2 * strength, np.float32(1))
