"""Queries that make an engine load, or compile, all that a first caller would wait for."""

from collections.abc import Iterator

from apikin_core.query import DescriptionFile, Query
from apikin_core.search.postings import PostingArrays, TermSearch
from apikin_core.store.layout import Collection

DRAFT = DescriptionFile("draft.json", b'[{"name": "send", "description": "Send a note"}]')
_TEXT = "list the orders, and then send a message"


def warm_term_search(postings: PostingArrays) -> None:
    """A small index is scored whole for a first page, so no warming query would search it."""
    if len(postings.starts) > 1:
        TermSearch(postings, [0], [1.0]).best(1, None)


def warming_queries(collection: Collection) -> Iterator[Query]:
    """Some may be refused, as `alternatives` is for a service."""
    level, seed = collection.level, collection.card(0).id
    yield Query(text=_TEXT, level=level, explain=True)
    yield Query(ids=[seed], text=_TEXT)
    yield Query(ids=[seed], strategy="alternatives", explain=True)
    for attribute in {each.kind: each for each in collection.attributes.values()}.values():
        profile = {attribute.name: attribute.values.take(range(len(attribute.values))[1:2])}
        yield Query(profile=profile, level=level)
        yield Query(profile=profile, level=level, strategy="damask")
