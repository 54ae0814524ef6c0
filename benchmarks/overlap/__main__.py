"""Measures `apikin overlap` on APIs.guru: recall on reworded operations, and false alarms.

    python -m benchmarks.overlap CATALOGUE INDEX

Misses and alarms are printed in full, since only a reader can say which alarms are false.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import click

from apikin_core.catalog.model import Operation
from apikin_core.engine import Engine
from apikin_core.overlap.search import Overlap
from apikin_core.store.records import unpack_record
from benchmarks.overlap import split
from benchmarks.overlap.drafts import one_operation, reworded
from benchmarks.overlap.rewording import Rewriter

SAMPLE = 100


@click.command(help=__doc__)
@click.argument("catalogue", type=click.Path(exists=True, path_type=Path))
@click.argument("index", type=click.Path(path_type=Path))
@click.option("--seed", default=4, help="The measure was tuned on 1, 2 and 3.")
@click.option("--min-score", type=float)
def main(catalogue: Path, index: Path, seed: int, min_score: float | None) -> None:
    if not index.exists():
        split.build(catalogue, index)
    engine = Engine.open(index)
    operations, chance = engine.index.collections["operation"], random.Random(seed)
    by_provider = defaultdict(list)
    for row in range(operations.size):
        by_provider[operations.card(row).service.partition("/")[0]].append(row)
    # Three providers hold most operations, so a plain sample says little about the rest.
    samples = {
        "any operation": chance.sample(range(operations.size), SAMPLE),
        "one per provider": [
            chance.choice(r) for r in chance.sample([*by_provider.values()], SAMPLE)
        ],
    }
    for name, rows in samples.items():
        found = Counter(_outcome(engine, row, chance, min_score) for row in rows)
        click.echo(f"== Reworded, {name}: {dict(found.most_common())}")
    kinds: Counter[str] = Counter()
    for overlap in _left_out_overlaps(engine, catalogue, random.Random(seed), min_score):
        kinds[overlap.kind or "nothing"] += 1
        if overlap.kind:
            _show(overlap.kind, overlap)
    click.echo(f"== Left-out providers: {dict(kinds.most_common())}")


def _outcome(engine: Engine, row: int, chance: random.Random, min_score: float | None) -> str:
    """A draft counts as found only if some version of its original is among the matches."""
    item = unpack_record(engine.index.collections["operation"].records[row], Operation)
    [overlap] = engine.overlaps(reworded(item, Rewriter(chance)), (), min_score, 0)
    matches = overlap.matches
    if item.id in matches.ids or any(
        item.id in versions for versions in matches.collapsed.values()
    ):
        return f"found as {overlap.kind}"
    _show(f"missed {item.id} ({item.summary})", overlap)
    return f"others found as {overlap.kind}" if overlap.kind else "missed"


def _left_out_overlaps(
    engine: Engine, catalogue: Path, chance: random.Random, min_score: float | None
) -> Iterator[Overlap]:
    """One operation of each left-out provider in turn, as it was published."""
    providers = cycle(split.left_out(catalogue))
    drafts = filter(None, (one_operation(provider, chance) for provider in providers))
    for draft in islice(drafts, SAMPLE):
        yield from engine.overlaps(draft, (), min_score, 0)


def _show(label: str, overlap: Overlap) -> None:
    click.echo(f"{label}: {overlap.operation.id} | {overlap.operation.summary}")
    for card, score in zip(overlap.matches.cards[:2], overlap.matches.scores, strict=False):
        click.echo(f"    {score:.2f} {card.id} | {card.summary}")


if __name__ == "__main__":
    main()
