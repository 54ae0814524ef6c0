"""Nouns that APIs of any kind use for one another (model-written). The first stands for all."""

from apikin_core.text.analyzer import terms

_SYNONYMS = (
    "id identifier",
    "application app",
    "configuration config",
    "information info detail",
    "organization organisation org company",
    "repository repo",
    "customer client buyer",
    "user member person",
    "image picture photo",
    "file document doc",
    "folder directory",
    "invoice bill",
    "order purchase",
    "job task",
    "url uri link",
    "email mail",
    "status state",
    "type kind",
    "property attribute",
    "item entry element",
    "error failure",
    "message msg",
    "phone telephone",
    "postcode zip zipcode",
    "quantity qty",
    "count total",
    "latitude lat",
    "longitude lon lng",
)
_USUAL = {term: terms(words)[0] for words in _SYNONYMS for term in terms(words)}


def usual_term(term: str) -> str:
    return _USUAL.get(term, term)
