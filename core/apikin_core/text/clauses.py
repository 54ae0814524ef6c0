"""Cuts a request of many steps into clauses, each of which may want a different item."""

import re

MAX_CLAUSES = 12

_BREAK = re.compile(
    r"[\s,](?:"  # one class first, so that the search skips other characters
    r"(?<=[.!?;。]\s)|(?<=\n)|(?<=\s)(?i:and then|then|and also|after that)\s|(?<=,)\s(?i:and)\s)"
)


def clauses_of(text: str) -> list[str]:
    return _BREAK.split(text, MAX_CLAUSES - 1)
