"""The compiled part of ranking a text: its candidates, their features and their log-odds."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from apikin_core.arrays import Bytes, Floats, Ints, Mask
from apikin_core.compiled import kernel
from apikin_core.rank.signals import (
    action,
    context,
    meaning,
    service,
    standing,
    subject,
    text_words,
    usage,
)
from apikin_core.rank.signals.service import Naming
from apikin_core.rank.signals.text_words import TextTerms
from apikin_core.search.parsed import Senses, SubjectArrays, senses_of
from apikin_core.search.postings import PostingArrays, Priors, add_best
from apikin_core.search.prefetching import prefetch
from apikin_core.search.row_sets import BLOCK, RowSet, listed, no_rows, row_bit
from apikin_core.search.standing import from_half

# Each signal fills its own rows of a table of features × items.
SIGNALS = {
    "service": service.FEATURES,
    "action": action.FEATURES,
    "subject": subject.FEATURES,
    "standing": (*standing.FEATURES, "webhook"),
    "words": text_words.FEATURES,
    "context": context.FEATURES,
    "usage": usage.FEATURES,
    "meaning": meaning.FEATURES,
}
FEATURES = [name for names in SIGNALS.values() for name in names]
_SERVICE, _ACTION, _SUBJECT, _STANDING, _WORDS, _CONTEXT, USAGE, MEANING, _COUNT = accumulate(
    map(len, SIGNALS.values()), initial=0
)
_MATCHES = tuple(map(FEATURES.index, ("words", "clause explained", "usage")))  # are evidence
_WEBHOOK = FEATURES.index("webhook")
_COSINE = FEATURES.index("cosine")
_SIZE = FEATURES.index("service size")
# The log-odds that an item gains with the feature `words`, through those that rise with it too.
_WORDS_WORTH = 7
PRIOR_STEPS = 32  # of a stored prior, for each unit of log-odds


# The classes of its verbs, whether it has one, how many of its words are unknown and were not
# corrected, and whether it asks for events. A plain tuple is the quickest to pass.
Facts = tuple[int, bool, int, bool]


class Catalogue(NamedTuple):
    postings: PostingArrays
    subjects: SubjectArrays
    spans: Ints  # services × the first and the last row of their items
    priors: Bytes  # for each item, the log-odds of its standing, from 0
    prior_peaks: Bytes  # for each block, the greatest
    current: Mask  # the items that no other version supersedes
    webhooks: Mask  # empty if there are none
    of_operations: bool


class Text(NamedTuple):
    senses: Senses
    naming: Naming
    terms: TextTerms
    facts: Facts


@kernel
def parsed(catalogue: Catalogue, cells: Floats, marks: Ints, facts: Facts) -> Text:
    senses = senses_of(cells, marks)
    naming = service.naming_of(catalogue.subjects, senses)
    # An operation is no better for mentioning its provider, and a rival's is no answer.
    discounts = (
        naming.provider_nameness if catalogue.of_operations else np.zeros(len(marks), np.float32)
    )
    terms = text_words.text_terms(catalogue.postings, cells, marks, discounts)
    return Text(senses, naming, terms, facts)


@kernel
def candidates(
    catalogue: Catalogue, text: Text, weights: Floats, count: int, admitted: Mask
) -> RowSet:
    """The best by the part of the model that is cheap to bound: words, standing and service."""
    postings, naming, query = catalogue.postings, text.naming, text.terms.query
    found = no_rows(postings.size)
    per_log_odds = 1 / (_WORDS_WORTH * text_words.length_scale(query) * query.unit)
    bonuses, block_bonuses = (
        np.zeros(len(naming.services), np.int32),
        np.zeros(len(found), np.int32),
    )
    for place in range(1, len(bonuses)):
        first, last = catalogue.spans[naming.services[place]]
        if naming.best[place] > 0 and first <= last:
            size = from_half(catalogue.subjects.standing[first, _SIZE - _STANDING])
            bonus = -weights[_SIZE] * size * min(2 * naming.best[place], 1)
            for feature in range(len(service.FEATURES)):
                bonus += weights[_SERVICE + feature] * naming.features[place, feature]
            bonuses[place] = max(bonus, 0) * per_log_odds
            for block in range(first // BLOCK, last // BLOCK + 1):
                block_bonuses[block] = max(block_bonuses[block], bonuses[place])
    priors = Priors(
        catalogue.priors,
        catalogue.prior_peaks,
        int(per_log_odds / PRIOR_STEPS),
        catalogue.subjects.service_of,
        naming.place_of,
        bonuses,
        block_bonuses,
    )
    add_best(found, postings, query, priors, count, admitted)
    return found


@kernel
def named_rows(catalogue: Catalogue, naming: Naming, admitted: Mask) -> RowSet:
    """Those of the services that the text names best. The set is empty if it names none."""
    named, size = no_rows(catalogue.postings.size), 0
    for place, is_named in enumerate(service.named_places(naming)):
        owner = naming.services[place]
        for row in (
            range(catalogue.spans[owner, 0], catalogue.spans[owner, 1] + 1)
            if is_named
            else range(0)
        ):
            # Old versions would crowd out the rest, but a filter may ask for just those.
            is_wanted = admitted[row] if len(admitted) else catalogue.current[row]
            if is_wanted and catalogue.subjects.service_of[row] == owner:
                named[row // BLOCK] |= row_bit(row)
                size += 1
    return named if size else no_rows(0)


@kernel
def features(catalogue: Catalogue, text: Text, rows: Ints) -> Floats:
    """FEATURES × rows. Those of usage and of meaning are left at 0."""
    table, subjects = np.zeros((_COUNT, len(rows)), np.float32), catalogue.subjects
    actions, has_verb, unknown, about_events = text.facts
    for row in rows:
        prefetch(subjects.starts, row)
        prefetch(subjects.actions, row)
        prefetch(subjects.service_of, row)
        prefetch(subjects.standing, row * len(standing.FEATURES))
    for row in rows:
        prefetch(subjects.terms, subjects.starts[row])
        prefetch(subjects.shares, subjects.starts[row] * subjects.shares.shape[1])
    service.fill(table, _SERVICE, rows, subjects.service_of, text.naming)
    action.fill(table, _ACTION, rows, subjects.actions, actions, has_verb)
    subject.fill(table, _SUBJECT, rows, subjects, text.senses, text.naming, _ACTION)
    standing.fill(table, _STANDING, rows, subjects, text.naming)
    text_words.fill(table, _WORDS, rows, catalogue.postings, text.terms)
    context.fill(table, _CONTEXT, text.senses, text.naming, actions, unknown)
    for column in range(len(rows) if len(catalogue.webhooks) and not about_events else 0):
        table[_WEBHOOK, column] = catalogue.webhooks[rows[column]]
    return table


@kernel
def log_odds(table: Floats, weights: Floats, least_cosine: float) -> Floats:
    """They are minus infinity if nothing of the item matches."""
    sums = np.zeros(table.shape[1])
    for feature, weight in enumerate(weights):
        for column in range(len(sums) if weight else 0):
            sums[column] += weight * table[feature, column]
    for column in range(len(sums)):
        matches = table[_COSINE, column] > least_cosine
        for feature in _MATCHES:
            matches |= table[feature, column] > 0
        sums[column] = sums[column] if matches else -np.inf
    return sums


@kernel
def chances(log_odds: Floats) -> Floats:
    found = np.empty(len(log_odds))
    for place, value in enumerate(log_odds):
        found[place] = 1 / (1 + np.exp(-value))
    return found


@kernel
def match_by_words(
    catalogue: Catalogue,
    cells: Floats,
    marks: Ints,
    facts: Facts,
    weights: Floats,
    count: int,
    admitted: Mask,
) -> tuple[Ints, Floats]:
    """All of the above in one call: the candidates, ascending, and their log-odds."""
    text = parsed(catalogue, cells, marks, facts)
    rows = listed(candidates(catalogue, text, weights, count, admitted))
    return rows, log_odds(features(catalogue, text, rows), weights, 0.0)
