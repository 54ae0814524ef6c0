"""A seeded rewriter: the same operation as another team might have written it.

The synonyms are model-written. Words that have none here, such as product names, stay.
"""

import random
import re

from apikin_core.text.analyzer import spaced

_SYNONYMS = """
get fetch retrieve read obtain grab; list enumerate browse; create add make establish register;
update modify change edit amend; delete remove erase destroy wipe; search find query;
return give yield; describe show inspect; send dispatch deliver; start begin launch kick-off;
stop halt end; cancel abort withdraw; check verify validate; set assign; enable activate;
disable deactivate; generate produce; user member person; customer client buyer; account profile;
id identifier key; name label title; description note remark; type kind category; status state;
information detail data info; item entry element; resource asset object; group team set;
file document; image picture photo; message notice; order purchase; invoice bill; product article;
project workspace; job task; event occurrence; configuration setting config; policy rule;
location place region; address location; limit maximum cap; count total number; page sheet;
filter criterion; token cursor; result outcome; error failure; property attribute; value content;
time timestamp; date day; url link uri; tag marker; version revision; subscription plan;
permission right; role function; comment remark; organization company; application app;
request call; response reply; operation action; instance machine; email mail; amount sum;
specified given chosen; existing current; new fresh; all every; available accessible; single one;
specific particular; associated linked related; provided supplied; contains holds; allows lets
"""
_SETS = [words.split() for words in _SYNONYMS.split(";")]
_OTHERS = {word: [other for other in words if other != word] for words in _SETS for word in words}
_REPLACED = 0.7  # of the words that have a synonym
_DROPPED = 0.15  # of a description's words
_OPENINGS = ("", "", "Use this call to ", "This endpoint will ", "Lets a caller ")


class Rewriter:
    """Rewords one draft consistently: one synonym for each word, and one naming style."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        self._chosen: dict[str, str] = {}
        self._joiner = chance.choice("_-")

    def name(self, name: str) -> str:
        """In the naming style that the original does not use."""
        words = [self._word(word) for word in spaced(name).split()] or [name]
        if "_" in name or "-" in name:
            return words[0] + "".join(word.title() for word in words[1:])
        return self._joiner.join(words)

    def path(self, path: str) -> str:
        """Under a new prefix, with only the last three segments."""
        segments = [part for part in re.split(r"[/#?=:]", path) if part][-3:]
        renamed = (f"{{{self.name(s)}}}" if s[0] == "{" else self.name(s) for s in segments)
        return "/".join(["/svc/v9", *renamed])

    def summary(self, text: str) -> str:
        return re.sub(r"[A-Za-z]+", lambda word: self._word(word[0]), text).capitalize()

    def description(self, text: str) -> str:
        """Its first two sentences, shortened and reworded."""
        words = " ".join(re.split(r"(?<=\.) ", text)[:2]).split()
        kept = words[:1] + [word for word in words[1:] if self._chance.random() > _DROPPED]
        return self._chance.choice(_OPENINGS) + self.summary(" ".join(kept)).lower() if kept else ""

    def _word(self, word: str) -> str:
        word = word.lower()
        stem = word if word in _OTHERS else word.removesuffix("s")
        if stem not in _OTHERS:
            return word
        if stem not in self._chosen:
            replaced = self._chance.random() < _REPLACED
            self._chosen[stem] = self._chance.choice(_OTHERS[stem]) if replaced else stem
        return self._chosen[stem] + word[len(stem) :]
