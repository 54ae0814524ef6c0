"""The inner loops of comparing one job with the stored ones."""

import numpy as np

from apikin_core.arrays import Bytes, Floats, Ints, Mask
from apikin_core.compiled import kernel
from apikin_core.search.jobs import TRAITS, WEIGHT_UNIT
from apikin_core.text.job import ENDS_IN_PARAMETER, READS_BY_METHOD, WRITES_BY_METHOD
from apikin_core.text.lexicon import ACTION, EFFECT

FEATURES = (
    *("other action", "same verb", "other effect", "other method", "list or one"),
    *("unknown action", "one deletes", "roles swapped"),
    *("same wording", "our word missing", "their word missing", "part and whole"),
    *("shared subject", "their subject in details", "our subject in keywords", "keywords"),
)
(
    _OTHER_ACTION, _SAME_VERB, _OTHER_EFFECT, _OTHER_METHOD, _LIST_OR_ONE,
    _UNKNOWN_ACTION, _ONE_DELETES, _ROLES_SWAPPED,
    _SAME_WORDING, _OURS_MISSING, _THEIRS_MISSING, _PART_AND_WHOLE,
    _SHARED_SUBJECT, _THEIRS_IN_DETAILS, _OURS_IN_KEYWORDS, _KEYWORDS,
) = range(len(FEATURES))  # fmt: skip

_VERB, _FIRST_ROLE, _SECOND_ROLE, _ACTIONS, _EFFECTS, _FORM = range(len(TRAITS))
_READ, _DELETE = (1 << list(EFFECT).index(effect) for effect in ("read", "delete"))
_LISTING = ACTION["list"] | ACTION["search"]
_METHODS = READS_BY_METHOD | WRITES_BY_METHOD
_READ_PER_TERM = 3_000  # holders; a term's weaker holders are mostly about something else
_OTHER_EFFECT_SHARE = 0.5  # of its cosine, for a candidate whose action has another effect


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
            factor = 1.0 if theirs & effects or not (theirs and effects) else _OTHER_EFFECT_SHARE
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
    our_object: int,
    own: Ints,
    details: Ints,
    starts: Ints,
    subjects: Ints,
    subject_weights: Bytes,
    traits: Ints,
    keyword_starts: Ints,
    keywords: Ints,
    keyword_weights: Floats,
) -> Floats:
    """Rows × FEATURES.

    Each of `terms` stands, with some strength, for one word of the job's subject. `own` has the
    job's traits. `details` are all its terms, ascending.
    """
    table = np.zeros((len(rows), len(FEATURES)), np.float32)
    covered, products, mentioned = np.empty((3, len(word_weights)), np.float32)
    for place, row in enumerate(rows):
        out = table[place]
        _compare_actions(own, traits[row], out)
        their_object, their_gap, our_gap = traits[row, _FIRST_ROLE], -1.0, -1.0
        covered[:], products[:], mentioned[:] = 0, 0, 0
        for cell in range(starts[row], starts[row + 1]):
            term, weight, best = subjects[cell], subject_weights[cell] / WEIGHT_UNIT, 0.0
            for ours in range(len(terms)):
                if terms[ours] == term:
                    word, strength = word_of[ours], strengths[ours]
                    best = max(best, strength)
                    covered[word] = max(covered[word], strength)
                    products[word] = max(products[word], strength * weight)
            out[_THEIRS_MISSING] = max(out[_THEIRS_MISSING], (1 - best) * weight)
            if term == their_object:
                their_gap = weight * (best == 0)
            out[_THEIRS_IN_DETAILS] += weight * weight * max(best, _has(details, term))
        span = slice(keyword_starts[row], keyword_starts[row + 1])
        out[_KEYWORDS] = np.sqrt(_share_among(keywords[span], keyword_weights[span], details))
        for term in keywords[span]:
            for ours in range(len(terms)):
                if terms[ours] == term:
                    mentioned[word_of[ours]] = max(mentioned[word_of[ours]], strengths[ours])
        if our_object >= 0:
            our_gap = word_weights[our_object] * (covered[our_object] == 0)
        if min(our_gap, their_gap) == 0:  # one names the other's object, but acts on something else
            out[_PART_AND_WHOLE] = max(our_gap, their_gap)
        cosine = 0.0
        for word, weight in enumerate(word_weights):
            cosine += weight * products[word]
            out[_OURS_MISSING] = max(out[_OURS_MISSING], weight * (1 - covered[word]))
            out[_OURS_IN_KEYWORDS] += weight * weight * max(mentioned[word], covered[word])
        out[_UNKNOWN_ACTION] *= 1 - cosine  # a verb of no class is part of the subject
        out[_SHARED_SUBJECT] = cosine**3
        out[_SAME_WORDING] = cosine**4 * (1 - out[_OTHER_ACTION]) * (1 - out[_LIST_OR_ONE])
    return table


@kernel
def _compare_actions(own: Ints, other: Ints, out: Floats) -> None:
    ours, theirs = own[_EFFECTS], other[_EFFECTS]
    out[_OTHER_ACTION] = ours != 0 and theirs != 0 and not own[_ACTIONS] & other[_ACTIONS]
    out[_SAME_VERB] = own[_VERB] >= 0 and own[_VERB] == other[_VERB]
    out[_OTHER_EFFECT] = ours != 0 and theirs != 0 and not ours & theirs
    out[_OTHER_METHOD] = (own[_FORM] | other[_FORM]) & _METHODS == _METHODS
    if ours & theirs & _READ:
        lists = own[_ACTIONS] & _LISTING != 0, other[_ACTIONS] & _LISTING != 0
        by_id = (own[_FORM] ^ other[_FORM]) & ENDS_IN_PARAMETER != 0
        out[_LIST_OR_ONE] = (lists[0] != lists[1]) * (0.5 + 0.5 * by_id)
    out[_UNKNOWN_ACTION] = not (ours and theirs)
    swapped = own[_FIRST_ROLE] == other[_SECOND_ROLE] and own[_SECOND_ROLE] == other[_FIRST_ROLE]
    out[_ROLES_SWAPPED] = swapped and 0 <= own[_FIRST_ROLE] != own[_SECOND_ROLE] >= 0
    out[_ONE_DELETES] = (ours ^ theirs) & _DELETE != 0


@kernel
def _has(ascending: Ints, term: int) -> bool:
    place = np.searchsorted(ascending, term)
    return bool(place < len(ascending) and ascending[place] == term)


@kernel
def _share_among(terms: Ints, weights: Floats, ascending: Ints) -> float:
    shared, total = 0.0, 1e-6
    for place, term in enumerate(terms):
        total += weights[place]
        shared += weights[place] * _has(ascending, term)
    return shared / total
