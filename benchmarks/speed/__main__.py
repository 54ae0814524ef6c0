"""python -m benchmarks.speed CATALOG --work DIR [--rows GROUP...] [--json FILE] [--plot FILE]

Prints Markdown tables of apikin's speed on CATALOG, a folder of OpenAPI files in JSON such as
APIs.guru. Progress goes to standard error. It needs Linux and the extra `bench`.

DIR, on CATALOG's file system, keeps indexes and generated catalogues for the next run. An index
that opens is reused: the group `build` renews the plain one. Delete DIR after a change to the
readers or the analyzer.
"""

import argparse
import json
import os
from pathlib import Path

from threadpoolctl import threadpool_limits

from apikin_builder import sample
from benchmarks.speed import building, engine, interfaces, others, plot, recall, scale, wire
from benchmarks.speed.table import Row, cells, comparisons
from benchmarks.speed.timing import ROUNDS
from benchmarks.speed.workload import Workload, note

CORES = 2
GROUPS = {
    "build": building.plain,
    "engine": engine.beside_peers,
    "options": engine.options,
    "wire": wire.calls,
    "interfaces": interfaces.rows,
    "cli": wire.command,
    "recall": recall.rows,
    "encoder": building.with_encoder,
    "scale": scale.rows,
}
NAMES = [*GROUPS, "others"]
METHOD = """\
{0.size:,} operations; {1:,} distinct ids and {2:,} distinct texts as queries, of which a share only
warms up. Both sides take turns through {3} rounds ({4} for builds). Figures are medians over the
rounds. A ratio is apikin's figure over the reference's, and its spread is its lowest and highest.
"""


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(usage=__doc__)
    add = parser.add_argument
    add("catalogue", metavar="CATALOG", type=Path)
    add("--work", metavar="DIR", type=Path, required=True)
    add("--rows", metavar="GROUP", nargs="+", choices=NAMES, default=NAMES, help=", ".join(NAMES))
    add("--json", metavar="FILE", type=Path, help="also write every round's figures")
    add("--plot", metavar="FILE", type=Path, help="draw the group `engine`, as SVG or PNG")
    add("--readers", metavar="DIR", nargs="+", type=Path, default=[], help="more files to read")
    options = parser.parse_args()
    if not any(options.catalogue.rglob("*.json")):
        parser.error(f"{options.catalogue} holds no JSON file: give a folder of OpenAPI files")
    if options.plot and "engine" not in options.rows:
        parser.error("--plot draws the group `engine`: add it to --rows")
    return options


def other_tables(workload: Workload, folders: list[Path]) -> dict[str, others.Figures]:
    workloads = [Workload(sample.CATALOG, workload.folder, fewest=0), workload]
    if (workload.folder / scale.FOLDER).exists() and scale.tenfold(workload).index.exists():
        workloads.append(scale.tenfold(workload))
    tables = {f"Call, on {each.size:,} operations": others.calls(each) for each in workloads}
    return tables | {"Reader": others.readers([workload.catalogue, sample.CATALOG, *folders])}


def main() -> None:
    options = parse_options()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every process would compile its imports
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    threadpool_limits(1)
    workload = Workload(options.catalogue.resolve(), options.work.resolve())
    rows: list[Row] = []
    tables = {}

    def save() -> None:
        if options.json:
            figures = {"rows": [row.as_json() for row in rows], **tables}
            options.json.write_text(json.dumps(figures, indent=2))

    for name in filter(options.rows.__contains__, GROUPS):
        for row in GROUPS[name](workload):
            note(f"{name}: {' | '.join(filter(None, cells(row)))}")
            rows.append(row)
            save()
    if rows:
        counts = len(workload.ids), len(workload.texts), ROUNDS, building.BUILD_ROUNDS
        print(METHOD.format(workload, *counts), comparisons(rows), sep="\n", flush=True)
    if options.plot:
        plot.draw(rows, workload.size, options.plot)
    if "others" in options.rows:
        tables |= other_tables(workload, options.readers)
        print(*(others.table(*entry) for entry in tables.items()), sep="\n")
        save()


if __name__ == "__main__":
    main()
