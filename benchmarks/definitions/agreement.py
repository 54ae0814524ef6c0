"""Compares sampled definitions with their sources, and calls each of them on a mock."""

import json
import random
from collections import Counter
from functools import partial

from benchmarks.definitions import openapi_checks, openapi_source, proto_source
from benchmarks.definitions.calling import request_for
from benchmarks.definitions.catalogue import definitions
from benchmarks.definitions.mock import mock


def report(catalogue, index, count, seed):
    sample = sorted(_sample(definitions(catalogue, index), count, random.Random(seed)))
    protos = tuple(sorted({d.source for _, d in sample if d.source.endswith(".proto")}))
    pools = proto_source.compiled(catalogue, protos) if protos else {}
    counts = Counter()
    with mock() as send:
        for item_id, definition in sample:
            if definition.source in pools:
                source = proto_source.Source(pools[definition.source], item_id)
                judge = source.faults
            elif definition.source.endswith(".json"):
                key = item_id.partition("#")[2]
                source = openapi_source.Source(catalogue / definition.source, key)
                judge = partial(openapi_checks.faults, source)
            else:
                counts["no independent reading"] += 1
                continue
            outcomes = {
                "URL agrees": "" if definition.url in source.urls() else source.urls()[0],
                "required inputs agree": _required(definition) ^ source.required(definition),
                "call accepted": send(judge, *request_for(definition)),
            }
            counts["compared"] += 1
            required = json.loads(definition.input_schema).get("required", [])
            for name in [each for each in required if definition.locations[each] != "path"][:1]:
                counts["calls that lack a required input"] += 1
                counts["of those, refused"] += bool(send(judge, *request_for(definition, name)))
            for check, fault in outcomes.items():
                counts[check] += not fault
                if fault:
                    print(f"{item_id}: not {check}: {fault}")
    print(dict(counts))
    return counts["compared"] > min(counts["URL agrees"], counts["required inputs agree"])


def _sample(entries, count, rng):
    kept = []
    for number, entry in enumerate(entries):
        if number < count:
            kept.append(entry)
        elif (place := rng.randrange(number + 1)) < count:
            kept[place] = entry
    return kept


def _required(definition):
    names = definition.wire_names | {definition.body_property: ""}
    required = json.loads(definition.input_schema).get("required", [])
    return {(definition.locations[name], names.get(name, name)) for name in required}
