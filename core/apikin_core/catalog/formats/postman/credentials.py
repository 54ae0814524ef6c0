"""Keeps a collection's credentials out of the text that is taken from it.

The values of variables, headers, queries, bodies and auth are not stored at all. That leaves the
places where people paste the same values again: descriptions, names and paths.
"""

import re
from collections.abc import Iterable
from functools import cache

from apikin_core.catalog import limits
from apikin_core.catalog.formats.postman.entries import Entry
from apikin_core.catalog.values import as_name, as_words

HIDDEN = "…"

_SECRET_NAME = re.compile(
    r"token|secret|pass(?!eng)|pwd|key|auth(?!ors?(?:\b|_|id|name))|cookie|session|credential"
    r"|signature|bearer|jwt|(?<![a-z])(?:sig|pat|sid|appid)\b",
    re.I,
)
_NOT_A_SECRET_NAME = re.compile(r"(?:ur[li]|host|domain|server|endpoint|type|name|method)$", re.I)
_URL_PASSWORD = re.compile(r"(?<=//)[^\s/@:]*+:[^\s/]{0,200}@")
_VARIABLE = re.compile(r"\{\{[^{}]*\}\}")
_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+~!$%^-]{4,}[A-Za-z0-9]")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_LONG_RUN = re.compile(r"[A-Za-z0-9]{20,}")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_DIGITS = re.compile(r"\d+")
_PLAIN_NAME = re.compile(r"(?:[A-Z]?[a-z]{2,14}+(?![a-z])[_-]?)+|[A-Z_]+")
_MAX_PLAIN_WORD_CHARS = 11


def is_secret(entry: Entry) -> bool:
    return entry.type == "secret" or is_secret_name(entry.key)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and not _NOT_A_SECRET_NAME.search(name[-10:])


def _looks_random(word: str) -> bool:
    """Random text changes between letters, capitals and digits far more often than a name."""
    if len(word) < 20:
        return False
    return bool(_UUID.search(word)) or any(
        3 * len(_SYLLABLE.findall(run)) > len(run) or len(_DIGITS.findall(run)) > 2
        for run in _LONG_RUN.findall(word)
    )


class Redactor:
    """Hides the words of the given credentials, and any word that looks random."""

    def __init__(self, credentials: Iterable[str]) -> None:
        words = {w for text in set(credentials) for w in _WORD.findall(_VARIABLE.sub(" ", text))}
        # Hiding "Bearer" or "password" everywhere would cost the text its meaning.
        self._in_prose = {w for w in words if len(w) > _MAX_PLAIN_WORD_CHARS or not w.isalpha()}
        # A stand-in such as `access_token` is also the name of a real field.
        self._in_names = {word for word in self._in_prose if not _PLAIN_NAME.fullmatch(word)}
        self._looks_random = cache(_looks_random)
        self.name = cache(self._name)
        self.words = cache(self._words)

    def _name(self, text: str) -> str:
        return as_name(self._hidden(text[: 2 * limits.MAX_NAME_CHARS], self._in_names))

    def _words(self, text: str, limit: int = limits.MAX_NAME_CHARS) -> str:
        # Markdown's escapes would split a credential into words that are not known.
        return as_words(self.prose(text[: 3 * limit + 500].replace("\\_", "_")), limit)

    def prose(self, text: str) -> str:
        return self._hidden(text, self._in_prose)

    def _hidden(self, text: str, known: set[str]) -> str:
        if "@" in text:
            text = _URL_PASSWORD.sub("", text)
        may_be_random = text.count("-") > 3 or _LONG_RUN.search(text)
        if not may_be_random and (not known or known.isdisjoint(_WORD.findall(text))):
            return text
        return _WORD.sub(
            lambda word: HIDDEN if word[0] in known or self._looks_random(word[0]) else word[0],
            text,
        )
