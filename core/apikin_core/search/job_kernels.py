"""The inner loops of comparing one job with the stored ones."""

import numpy as np

from apikin_core.arrays import Bytes, Floats, Ints, Mask
from apikin_core.compiled import kernel
from apikin_core.search.jobs import TRAITS, WEIGHT_UNIT
from apikin_core.text.job import ENDS_IN_PARAMETER, READS_BY_METHOD, WRITES_BY_METHOD
from apikin_core.text.lexicon import ACTION, EFFECT

FEATURES = (
    *("same action", "same verb", "same effect", "other effect", "other method", "list or one"),
    *("unknown action", "one deletes"),
    *("subject", "our subject", "their subject", "our word missing", "their word missing"),
    *("same object", "our object", "their object", "rare subject"),
    *("their subject in details", "our subject in keywords", "keywords"),
)

_HEAD, _VERB, _ACTIONS, _EFFECTS, _FORM = range(len(TRAITS))
_READ, _DELETE = (1 << list(EFFECT).index(effect) for effect in ("read", "delete"))
_LISTING = ACTION["list"] | ACTION["search"]
_METHODS = READS_BY_METHOD | WRITES_BY_METHOD
_READ_PER_TERM = 3_000  # holders; a term's weaker holders are mostly about something else
_OTHER_EFFECT = 0.5  # what the subject counts for in choosing candidates, if the effect differs


@kernel
def likest_subjects(
    terms: Ints,
    weights: Floats,
    effects: int,
    starts: Ints,
    holders: Ints,
    holder_weights: Bytes,
    holder_effects: Bytes,
    admitted: Mask,
    api_of: Ints,
    own_api: int,
    count: int,
) -> Ints:
    """The `count` admitted rows outside `own_api` with the greatest cosines, ascending."""
    sums = np.zeros(len(api_of), np.uint16)
    touched = np.empty(len(terms) * _READ_PER_TERM, np.int32)
    size = 0
    for place, term in enumerate(terms):
        weight, read = weights[place], 0
        budget = _READ_PER_TERM * weight
        for cell in range(starts[term], starts[term + 1]):
            row = holders[cell]
            if api_of[row] == own_api or not admitted[row]:
                continue
            theirs = holder_effects[cell]
            factor = 1.0 if theirs & effects or not (theirs and effects) else _OTHER_EFFECT
            if not sums[row]:
                touched[size] = row
                size += 1
            sums[row] += 1 + int(2 * factor * weight * holder_weights[cell])
            read += 1
            if read >= budget:
                break
    # Sums are small integers, so counting them finds the least one to keep.
    counts = np.zeros(4 * WEIGHT_UNIT, np.int32)
    for row in touched[:size]:
        counts[min(sums[row], len(counts) - 1)] += 1
    least, above = len(counts) - 1, 0
    while least and above + counts[least] < count:
        above += counts[least]
        least -= 1
    found, kept, ties = np.empty(min(count, size), np.int64), 0, count - above
    for row in touched[:size]:
        total = min(sums[row], len(counts) - 1)
        if total > least or (total == least and ties > 0):
            ties -= total == least
            found[kept] = row
            kept += 1
    found.sort()
    return found


@kernel
def word_features(
    rows: Ints,
    terms: Ints,
    word_of: Ints,
    strengths: Floats,
    word_weights: Floats,
    own: Ints,
    details: Ints,
    starts: Ints,
    subjects: Ints,
    subject_weights: Bytes,
    traits: Ints,
    rarity: Floats,
    keyword_starts: Ints,
    keywords: Ints,
    keyword_weights: Floats,
) -> Floats:
    """Rows × FEATURES.

    Each of `terms` stands, with some strength, for one word of the job's subject. `own` has the
    job's traits, with a word's place as the head. `details` are all its terms, ascending.
    """
    table = np.zeros((len(rows), len(FEATURES)), np.float32)
    covered, products, mentioned = np.empty((3, len(word_weights)), np.float32)
    for place, row in enumerate(rows):
        out, other = table[place], traits[row]
        _compare_actions(own, other, out)
        covered[:], products[:], mentioned[:] = 0, 0, 0
        for cell in range(starts[row], starts[row + 1]):
            term, weight, best = subjects[cell], subject_weights[cell] / WEIGHT_UNIT, 0.0
            for ours in range(len(terms)):
                if terms[ours] == term:
                    word, strength = word_of[ours], strengths[ours]
                    best = max(best, strength)
                    covered[word] = max(covered[word], strength)
                    products[word] = max(products[word], strength * weight)
                    if word == own[_HEAD] and term == other[_HEAD]:
                        out[13] = max(out[13], strength)
            out[10] += best * weight * weight
            out[12] = max(out[12], (1 - best) * weight)
            out[16] += best * weight * weight * rarity[term]
            if term == other[_HEAD]:
                out[15] = best
            if best < 1 and _has(details, term):
                out[17] += (1 - best) * weight * weight
        total = 1e-6
        for cell in range(keyword_starts[row], keyword_starts[row + 1]):
            term = keywords[cell]
            total += keyword_weights[cell]
            if _has(details, term):
                out[19] += keyword_weights[cell]
                for ours in range(len(terms)):
                    if terms[ours] == term:
                        mentioned[word_of[ours]] = 1
        out[19] = np.sqrt(out[19] / total)
        for word, weight in enumerate(word_weights):
            out[8] += weight * products[word]
            out[9] += weight * weight * covered[word]
            out[11] = max(out[11], weight * (1 - covered[word]))
            out[18] += weight * weight * mentioned[word] * (1 - covered[word])
        if own[_HEAD] >= 0:
            out[14] = covered[own[_HEAD]]
    return table


@kernel
def _compare_actions(own: Ints, other: Ints, out: Floats) -> None:
    ours, theirs = own[_EFFECTS], other[_EFFECTS]
    out[0] = own[_ACTIONS] & other[_ACTIONS] != 0
    out[1] = own[_VERB] >= 0 and own[_VERB] == other[_VERB]
    out[2] = ours & theirs != 0
    out[3] = ours != 0 and theirs != 0 and not ours & theirs
    out[4] = (own[_FORM] | other[_FORM]) & _METHODS == _METHODS
    if ours & theirs & _READ:
        lists = own[_ACTIONS] & _LISTING != 0, other[_ACTIONS] & _LISTING != 0
        by_id = (own[_FORM] ^ other[_FORM]) & ENDS_IN_PARAMETER != 0
        out[5] = (lists[0] != lists[1]) * (0.5 + 0.5 * by_id)
    out[6] = not (ours and theirs)
    out[7] = (ours ^ theirs) & _DELETE != 0


@kernel
def _has(ascending: Ints, term: int) -> bool:
    place = np.searchsorted(ascending, term)
    return bool(place < len(ascending) and ascending[place] == term)
