"""Seeded damage to a parsed description, which leaves its syntax whole and its shape wrong."""

import copy
import json
import random

from apikin_core.catalog.files import read_description
from apikin_core.errors import DescriptionError

ODD_VALUES = [None, True, 7, "", "\x1b[31m\ud800", [], [[]], [None], {}, {"$ref": "#"}, {"$ref": 1}]


def places(tree):
    for key in range(len(tree)) if isinstance(tree, list) else tree:
        yield tree, key
        if isinstance(tree[key], list | dict):
            yield from places(tree[key])


def check_mutations(tree, rounds=600):
    """Every mutant is refused with a cause, or read into distinct ids and printable text."""
    rng = random.Random(0)
    outcomes = set()
    for _ in range(rounds):
        mutant = copy.deepcopy(tree)
        spots = list(places(mutant))
        for holder, key in rng.sample(spots, 3):
            other, other_key = rng.choice(spots)
            holder[key] = copy.deepcopy(rng.choice([rng.choice(ODD_VALUES), other[other_key]]))
        try:
            services = read_description("a.json", json.dumps(mutant).encode())
        except DescriptionError:
            outcomes.add("refused")
            continue
        outcomes.add("read")
        items = [item for service in services for item in (service, *service.operations)]
        assert len({item.id for item in items}) == len(items)
        for item in items:
            texts = [item.id, item.name, item.summary, item.description, *item.tags]
            texts += [each.name + each.description for each in item.inputs + item.outputs]
            assert "".join(texts).isprintable()
    assert outcomes == {"read", "refused"}
