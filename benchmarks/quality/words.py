"""Texts for the peers, whose tokenizers do not split names."""

import re
from collections.abc import Iterable

_JOINT = re.compile(r"_|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def sentences(texts: Iterable[str]) -> str:
    return split(". ".join(filter(None, texts)))


def split(text: str) -> str:
    return _JOINT.sub(" ", text)
