"""Random queries of every kind, well-formed and malformed."""

import json
import math
import random
from itertools import islice
from typing import Any

import apikin
from apikin.requests import from_query
from apikin.v1 import recommender_pb2 as pb

_ITEMS = 2_000
MALFORMED_SHARE = 0.1


class Queries:
    """Made from the daemon's own items, with random words so that caches keep missing."""

    def __init__(self, client: apikin.Client) -> None:
        self.random = random.Random(0)
        self._strategies = list(client.info().strategies)
        self._levels = [
            items
            for level in ("service", "operation")
            if (items := list(islice(client.list(level), _ITEMS)))
        ]

    def draw(self) -> pb.RecommendRequest:
        if self.random.random() < MALFORMED_SHARE:
            return self._malformed()
        return from_query(self._subject() | self._options())

    def id(self) -> str:
        return self.random.choice(self.random.choice(self._levels)).id

    def word(self) -> str:
        return "".join(self.random.choices("abcdefghijklmnopqrstuvwxyzéß漢", k=8))

    def _subject(self) -> dict[str, Any]:
        item, other = self.random.choices(self.random.choice(self._levels), k=2)
        level = "service" if item.level == pb.LEVEL_SERVICE else "operation"
        text = f"{item.summary or item.name} {self.word()}"
        wishes = {name: list(values.values) for name, values in item.attributes.items()}
        draft = json.dumps({"name": self.word(), "description": text}).encode()
        subjects: list[dict[str, Any]] = [
            {"ids": item.id},
            {"ids": [item.id, other.id]},
            {"text": text},
            {"ids": item.id, "text": text},
            {"text": text, "unlike": other.id},
            {"text": text, "exclude": other.id},
            {"text": text, "filter": dict(islice(wishes.items(), 1))},
            {"profile": wishes or {"inputs": [item.name]}},
            {"file": pb.DescriptionFile(name="draft.jsonl", content=draft)},
        ]
        return self.random.choice(subjects) | {"level": level}

    def _options(self) -> dict[str, Any]:
        options = {
            "strategy": self.random.choice(self._strategies),
            "limit": self.random.randint(1, 50),
            "offset": self.random.randint(0, 20),
            "min_score": self.random.random(),
            "diversity": self.random.random(),
            "collapse": False,
            "explain": True,
        }
        return {name: value for name, value in options.items() if self.random.random() < 0.1}

    def _malformed(self) -> pb.RecommendRequest:
        word = self.word()
        name = self.random.choice(["a.json", "a.yaml", "a.wsdl", "a.proto", "a.csv", ""])
        junk = {"name": name, "content": self.random.randbytes(self.random.randint(0, 300))}
        faults: list[dict[str, Any]] = [
            {"text": ""},
            {"text": word * 3_000},
            {"ids": [word]},
            {"ids": [""]},
            {"ids": [word * 100]},
            {"ids": [f"{word}{number}" for number in range(101)]},
            {"unlike": [f"\0{word}"]},
            {"strategy": word},
            {"level": 7},
            {"limit": self.random.choice([0, -1, -(2**31)])},
            {"offset": -1},
            {"min_score": math.nan},
            {"diversity": math.inf},
            {"weights": {word: -1}},
            {"profile": {word: {"values": [word]}}},
            {"filters": [{"attribute": word, "minimum": math.nan}]},
            {"file": junk},
        ]
        fields: dict[str, Any] = {"text": word} | self.random.choice(faults)
        return pb.RecommendRequest(**fields)
