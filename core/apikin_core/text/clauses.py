"""Cuts a request of many steps into clauses, each of which may want a different item."""

import re

MAX_CLAUSES = 12

_BREAK = re.compile(
    r"(?<=[.!?;。])\s|\n|\s(?:and then|then|and also|after that)\s|,\sand\s", re.IGNORECASE
)


def clauses_of(text: str) -> list[str]:
    return _BREAK.split(text, MAX_CLAUSES - 1)
