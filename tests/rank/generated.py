"""A generated catalogue with common and rare words, attributes, versions and a usage history."""

import json
import random
from itertools import product

from apikin_core.query import DescriptionFile, Filter

SIZE = 1_600
WORDS = ["".join(parts) + "k" for parts in product("bdfgl", "aou", "mnprz", "aou")]
THEMES = [WORDS[start : start + 20] for start in range(5, 165, 20)]
COMMON = WORDS[:5]


def records():
    rng = random.Random(0)
    for n in range(SIZE):
        words = rng.choices(COMMON, [16, 8, 4, 2, 1], k=rng.randint(3, 12))
        words += rng.choices(THEMES[n % 8], k=rng.randint(2, 8)) + rng.sample(WORDS[165:], 1)
        yield {
            "id": f"item{n:04}",
            "name": f"Versioned {n % 32}" if n < 96 else " ".join(rng.sample(THEMES[n % 8], 2)),
            "description": " ".join(words),
            "inputs": rng.sample(THEMES[n % 8], 2),
            "zone": rng.choice(["north", "south", "east"]),
            "price": rng.randint(0, 50),
            **({"provider": "acme"} if n < 96 else {}),
        }


def uses():
    rng = random.Random(1)
    for n in range(60):
        ids = [f"item{row:04}" for row in rng.sample(range(100, 140), 3)]
        yield {"ids": ids, "text": " ".join(rng.sample(THEMES[n % 2], 3))}


def file_of(**record):
    return DescriptionFile("draft.jsonl", json.dumps(record).encode())


TEXT = f"{COMMON[0]} {COMMON[1]} {THEMES[0][0]} {THEMES[0][1]}"
DRAFT = file_of(id="draft", description=" ".join(THEMES[3][:6]), inputs=THEMES[3][:2])
PROFILE = {"zone": ["north"], "price": ["7"]}
QUERIES = {
    "text": {"text": TEXT},
    "common word": {"text": COMMON[0]},
    "rare word": {"text": WORDS[-1]},
    "clauses": {"text": f"{TEXT}. {THEMES[4][2]} and then {THEMES[5][3]} {COMMON[2]}"},
    "seed": {"ids": ["item0200"]},
    "seeds": {"ids": ["item0001", "item0203"]},
    "file": {"file": DRAFT},
    "profile": {"profile": PROFILE},
    "profile and unlike": {"profile": PROFILE, "unlike": ["item0300"]},
    "diverse": {"text": TEXT, "diversity": 0.6},
    "uncollapsed": {"text": TEXT, "collapse": False},
    "filtered": {"text": TEXT, "filters": [Filter("zone", none_of=["east"])]},
    "everything": {
        "ids": ["item0200"],
        "text": TEXT,
        "file": DRAFT,
        "profile": PROFILE,
        "unlike": ["item0300", "item0301"],
        "exclude": ["item0008", "item0208"],
        "filters": [Filter("price", maximum=40)],
        "diversity": 0.3,
    },
}
