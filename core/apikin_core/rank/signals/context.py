"""Features of a text alone. They change every score, but not the order."""

import numpy as np

from apikin_core.arrays import Floats
from apikin_core.compiled import subkernel
from apikin_core.rank.signals.service import Naming
from apikin_core.search.parsed import Senses
from apikin_core.search.words import LOOKS_LIKE_NAME

FEATURES = (
    *("bias", "request length", "request weight", "names a service", "looks like a name"),
    *("names a provider", "word in no title", "has a verb", "unknown words"),
)


@subkernel
def fill(
    table: Floats, first: int, senses: Senses, naming: Naming, actions: int, unknown: int
) -> None:
    total = nameness = cued = provider = untitled = 0.0
    words = len(senses.weights)
    for word, weight in enumerate(senses.weights):
        titled = 0.0
        for term in range(len(senses.direct)):
            titled += senses.direct[term, word]
        total += weight
        nameness = max(nameness, senses.nameness[word])
        cued = max(cued, weight * (senses.marks[word] & LOOKS_LIKE_NAME != 0))
        provider = max(provider, naming.provider_nameness[word])
        untitled = max(untitled, weight * (titled == 0))
    length, weight, verb = 1 / np.sqrt(words), np.sqrt(total), 1.0 * (actions != 0)
    values = (1.0, length, weight, nameness, cued, provider, untitled, verb, unknown / words)
    for feature, value in enumerate(values):
        for column in range(table.shape[1]):
            table[first + feature, column] = value
