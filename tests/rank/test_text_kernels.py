"""A text's compiled features, against the same written out plainly for one item at a time."""

import numpy as np
import pytest

from apikin_core.rank.strategy import resources_of
from apikin_core.rank.text_kernels import FEATURES
from apikin_core.search.service_names import NAME_KINDS
from apikin_core.search.standing import STANDING
from apikin_core.search.subjects import SHARE_UNIT, ZONES
from apikin_core.search.words import CLAUSE_SHIFT, IS_OBJECT, IS_VERB, LOOKS_LIKE_NAME
from apikin_core.text.lexicon import EFFECT, same_effect

TEXTS = [
    "send a text message with Chirpwire",
    "list the tillfold refunds, and then give the money back for a paymnet",
    "what is the weather forecast",
    "getInvoice pdf",
]
SURENESS = dict(zip(NAME_KINDS, [1, 0.9, 0.9, 0.8, 0.6], strict=True))


def names_of(subjects, word, mark, service):
    """For each of the word's terms that the service is known by: kind, strength and nameness."""
    for term, strength in senses(subjects, word).items():
        for place, named in enumerate(subjects.named[term], subjects.named.starts[term]):
            if service in (None, named):
                kind = NAME_KINDS[subjects.name_kinds[place]]
                kind = "provider" if kind == "file" and mark & LOOKS_LIKE_NAME else kind
                yield kind, strength, strength * subjects.nameness[term] * (not mark & IS_VERB)


def senses(subjects, word):
    found = {subjects.terms.find(token.term): strength for token, strength in word.senses}
    return {term: strength for term, strength in found.items() if term}


def naive(subjects, intent, row):
    span = range(*subjects.of_items.starts[row : row + 2])
    shares = {
        subjects.of_items.values[cell]: dict(zip(ZONES, subjects.shares[cell], strict=True))
        for cell in span
    }
    wanted, held = sum({classes for classes, _ in intent.verbs}), int(subjects.actions[row])
    covered, names, strengths, objects = [], [], {}, {}
    for word, mark in zip(intent.words, intent.marks, strict=True):
        direct = senses(subjects, word)
        others = {subjects.terms.find(token.term) for token in word.synonyms} - {None}
        for term, strength in [*direct.items(), *((term, 0.625) for term in others)]:
            strengths[term] = max(strengths.get(term, 0), strength)
            objects[term] = max(objects.get(term, 0), strength * bool(mark & IS_OBJECT))
        own = list(names_of(subjects, word, mark, subjects.service_of[row]))
        anyone = names_of(subjects, word, mark, None)
        provider = max([n for kind, _, n in anyone if kind == "provider"], default=0)
        exact = min(sum(strength for term, strength in direct.items() if term in shares), 1)
        as_subject = max(exact, 0.625 * bool(others & shares.keys())) * (1 - provider)
        as_name = [strength / (1 + (kind == "description")) for kind, strength, _ in own]
        covered.append(max(as_subject, 0.75 * bool(mark & IS_VERB and held & wanted), *as_name))
        names += own
    weights = np.array([word.weight for word in intent.words])
    clauses = np.array(intent.marks) >> CLAUSE_SHIFT
    explained = weights @ covered / weights.sum()
    asked = {
        zone: min(
            sum(strengths.get(t, 0) * int(s[zone]) for t, s in shares.items()) / SHARE_UNIT, 1
        )
        for zone in ZONES
    }
    named = max([nameness * SURENESS[kind] for kind, _, nameness in names], default=0)
    standing = dict(zip(STANDING, subjects.standing[row].tolist(), strict=True))
    return standing | {
        "service size": standing["service size"] * (1 - min(2 * named, 1)),
        "provider named": max([n**2 for kind, _, n in names if kind == "provider"], default=0),
        "path named": max([n**2 for kind, _, n in names if kind in ("file", "path")], default=0),
        "same action": bool(held & wanted),
        "other effect": bool(held and wanted and not held & same_effect(wanted)),
        "unasked delete": bool(held & EFFECT["delete"] and not held & same_effect(wanted)),
        "request explained": explained**3,
        "clause explained": max(
            (weights * covered)[clauses == n].sum() / weights[clauses == n].sum() ** 0.5
            for n in set(clauses)
        ),
        "word unexplained": (weights * (1 - np.array(covered))).max(),
        "title asked for": asked["title"],
        "path asked for": asked["path"],
        "both ways": explained * max(asked["title"], asked["name"], asked["path"]),
        "same object": min(sum(objects.get(t, 0) for t, s in shares.items() if s["head"]), 1),
        "request weight": weights.sum() ** 0.5,
    }


@pytest.mark.parametrize("level", ["service", "operation"])
@pytest.mark.parametrize("text", TEXTS)
def test_features_are_those_of_the_reference(engine, level, text):
    evidence = resources_of(engine.index, None)[level].text
    match, rows = evidence.gather(text), np.arange(engine.index.collections[level].size)
    table = dict(zip(FEATURES, match.features(rows), strict=True))
    for row in rows:
        expected = naive(evidence.subjects, match.intent, row)
        found = {name: table[name][row] for name in expected}
        assert found == pytest.approx({k: float(v) for k, v in expected.items()}, abs=1e-4)


@pytest.mark.parametrize("text", TEXTS)
def test_the_single_call_equals_its_parts_and_finds_the_best(engine, text):
    match = resources_of(engine.index, None)["operation"].text.gather(text)
    every = match.log_odds(np.arange(engine.index.collections["operation"].size))
    rows, log_odds = match.scored_candidates(12, None)
    assert log_odds.tolist() == every[rows].tolist()
    assert log_odds.max() == every.max()
