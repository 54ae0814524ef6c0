"""What it is done to: how much of the request an item's title explains, and the reverse.

The reverse is what tells "create an issue" from "create an issue comment".
"""

from collections.abc import Sequence

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import Floats, Ints
from apikin_core.compiled import kernel, subkernel
from apikin_core.rank.signals.service import Naming
from apikin_core.search.intent import Intent
from apikin_core.search.parsed import Senses, SubjectArrays
from apikin_core.search.subjects import SHARE_UNIT, ZONES
from apikin_core.search.words import CLAUSE_SHIFT, IS_OBJECT, IS_VERB

FEATURES = (
    *("request explained", "clause explained", "word unexplained", "in service name"),
    *("title asked for", "path asked for", "both ways", "same object", "same verb"),
)
(
    _EXPLAINED, _CLAUSE, _UNEXPLAINED, _IN_SERVICE_NAME,
    _TITLE_ASKED, _PATH_ASKED, _BOTH_WAYS, _SAME_OBJECT, _SAME_VERB,
) = range(len(FEATURES))  # fmt: skip
_TITLE, _NAME, _PATH, _HEAD, _VERBS = range(len(ZONES))

_BY_SYNONYM = np.float32(0.625)  # what a word counts for if the item has only its synonym
_BY_VERB_CLASS = np.float32(0.75)  # and a verb, if the item has only another of its class
_ZERO, _ONE = np.float32(0), np.float32(1)


@subkernel
def fill(
    table: Floats,
    first: int,
    rows: Ints,
    subjects: SubjectArrays,
    senses: Senses,
    naming: Naming,
    same_action: int,
) -> None:
    """`same_action` is the row of `table` that has that feature."""
    out, marks, count = table[first:], senses.marks, len(rows)
    matched = matches(out, rows, subjects, senses)
    places = np.empty(count, np.int32)
    for column in range(count):
        places[column] = naming.place_of[subjects.service_of[rows[column]]]
    in_clause, clause_total, total = np.zeros(count, np.float32), _ZERO, np.float32(1e-6)
    for word, weight in enumerate(senses.weights):
        # Once a word has named a provider, others that mention it do not explain it.
        as_subject = _ONE - naming.provider_nameness[word]
        by_class = _BY_VERB_CLASS if marks[word] & IS_VERB else _ZERO
        for column in range(count):
            named = naming.bears[places[column], word]
            covered = max(matched[word, column] * as_subject, by_class * table[same_action, column])
            covered = max(covered, named)
            in_clause[column] += weight * covered
            out[_UNEXPLAINED, column] = max(out[_UNEXPLAINED, column], weight * (_ONE - covered))
            out[_IN_SERVICE_NAME, column] += weight * named
        clause_total += weight
        if word + 1 == len(marks) or marks[word + 1] >> CLAUSE_SHIFT != marks[word] >> CLAUSE_SHIFT:
            scale = _ONE / np.sqrt(max(clause_total, np.float32(1e-6)))
            for column in range(count):
                out[_EXPLAINED, column] += in_clause[column]
                out[_CLAUSE, column] = max(out[_CLAUSE, column], in_clause[column] * scale)
                in_clause[column] = 0
            total, clause_total = total + clause_total, _ZERO
    for column in range(count):
        explained = out[_EXPLAINED, column] / total
        out[_EXPLAINED, column] = explained * explained * explained
        out[_IN_SERVICE_NAME, column] /= total
        out[_BOTH_WAYS, column] *= explained


@kernel
def matches(out: Floats, rows: Ints, subjects: SubjectArrays, senses: Senses) -> Floats:
    """Words × rows: how far the item has the word. It fills in the features of the item's side."""
    direct, synonym, marks, terms = senses.direct, senses.synonym, senses.marks, senses.terms
    shares, slots = subjects.shares, len(terms) - 1
    matched = np.zeros((len(marks), len(rows)), np.float32)
    words, roles = _by_term(senses)
    for column, row in enumerate(rows):
        title = name = path = head = verb = _ZERO
        for cell in range(subjects.starts[row], subjects.starts[row + 1]):
            term = subjects.terms[cell]
            slot = term & slots
            while terms[slot] and terms[slot] != term:
                slot = slot + 1 & slots
            if not terms[slot]:
                continue
            place = senses.places[slot]
            title += roles[place, 0] * shares[cell, _TITLE]
            name += roles[place, 0] * shares[cell, _NAME]
            path += roles[place, 0] * shares[cell, _PATH]
            head += roles[place, 1] * (shares[cell, _HEAD] > 0)
            verb += roles[place, 2] * (shares[cell, _VERBS] > 0)
            for word in range(words[place, 0], words[place, 1]):
                found = min(matched[word, column] + direct[place, word], _ONE)
                matched[word, column] = max(found, _BY_SYNONYM * synonym[place, word])
        out[_TITLE_ASKED, column], out[_PATH_ASKED, column] = min(title, _ONE), min(path, _ONE)
        out[_BOTH_WAYS, column] = min(max(title, name, path), _ONE)
        out[_SAME_OBJECT, column], out[_SAME_VERB, column] = min(head, _ONE), min(verb, _ONE)
    return matched


@subkernel
def _by_term(senses: Senses) -> tuple[Ints, Floats]:
    """For each term: the range of the words that have it, and its strength in three roles.

    Those are any word (for a stored share), an object, and a verb.
    """
    words = np.zeros((len(senses.direct), 2), np.int32)
    roles = np.zeros((len(senses.direct), 3), np.float32)
    for term in range(len(words)):
        for word, marks in enumerate(senses.marks):
            direct = senses.direct[term, word]
            strength = max(direct, _BY_SYNONYM * senses.synonym[term, word])
            if strength:
                words[term, 0], words[term, 1] = (
                    words[term, 0] if words[term, 1] else word,
                    word + 1,
                )
                roles[term, 0] = max(roles[term, 0], strength / SHARE_UNIT)
                roles[term, 1] = max(roles[term, 1], strength * (marks & IS_OBJECT != 0))
                roles[term, 2] = max(roles[term, 2], direct * (marks & IS_VERB != 0))
    return words, roles


def explain(
    intent: Intent,
    subjects: SubjectArrays,
    senses: Senses,
    rows: Ints,
    explanations: Sequence[Explanation],
) -> None:
    matched = matches(np.empty((len(FEATURES), len(rows)), np.float32), rows, subjects, senses)
    for why, column in zip(explanations, matched.T.tolist(), strict=True):
        said = {*why.service.split(), *why.action.split()}
        words = (word.text for word, has in zip(intent.words, column, strict=True) if has)
        why.subject = " ".join(word for word in dict.fromkeys(words) if word not in said)
