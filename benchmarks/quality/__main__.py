"""python -m benchmarks.quality DATA_FOLDER [--sets NAME...] [--work DIR] [--json FILE]

Prints Markdown tables for each judged set in DATA_FOLDER that has its own catalogue. Progress goes
to standard error.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from apikin_builder.evaluation.folder import CATALOG_NAMES, find_part
from benchmarks.quality import ours, sets, studies
from benchmarks.quality.tables import RESAMPLES, Table, markdown

HALVED_SET = "metatool"  # one tool a query, so removing it leaves the query without an answer
METHOD = f"""\
In brackets are 95% bootstrap intervals over queries ({RESAMPLES:,} resamples), paired for leads and
changes. apikin's weights and the peers' settings were chosen on the even-numbered queries, so the
odd half is held out.
"""


def tables(folder: Path, work: Path) -> Iterator[Table]:
    dataset = sets.load(folder)
    indexes = ours.build(dataset, work)
    yield studies.ranking(dataset, indexes, work)
    if not dataset.asks_by_file:
        yield studies.toolset(dataset, indexes, work)
    yield studies.ablation(dataset, indexes)
    if dataset.name == HALVED_SET:
        half = sets.halved(dataset, work)
        yield studies.answerability(half, ours.build(half, work), work)
    if dataset.usage:
        yield studies.together(dataset, indexes)
        bare = sets.names_only(dataset, work)
        yield studies.ranking(bare, ours.build(bare, work), work)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", metavar="DATA_FOLDER", type=Path, help="a folder of judged sets")
    parser.add_argument("--sets", nargs="+", metavar="NAME", help="by default, all")
    parser.add_argument("--work", type=Path, help="keep indexes and vectors here for the next run")
    parser.add_argument("--json", type=Path, help="also write the figures to this file")
    options = parser.parse_args()
    judged = (path.parent for path in options.data.glob("*/qrels.tsv"))
    found = sorted(folder.name for folder in judged if find_part(folder, *CATALOG_NAMES))
    if not found:
        parser.error(
            f"no folder in {options.data} has qrels.tsv and a catalogue: give the one above them"
        )
    if unknown := set(options.sets or ()).difference(found):
        parser.error(f"no set is named {min(unknown)}: use {', '.join(found)}")

    print(METHOD)
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        work = options.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        for name in options.sets or found:
            for table in tables(options.data / name, work):
                print(markdown(table), flush=True)
                figures[table.title] = table.rows
                if options.json:
                    options.json.write_text(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
