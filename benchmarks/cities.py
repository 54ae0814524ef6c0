"""The DAMASK report's experiment, on a stand-in for its 150 cities.

python -m benchmarks.cities FOLDER

FOLDER holds catalog.csv, taxonomy.csv, profiles.csv (the report's four) and d7-tables.csv (its
tables 2 to 4). The best F1 varies widely with the seed, so the result is the mean.
"""

import csv
import sys
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from apikin_builder.build import build_index
from apikin_builder.evaluation.grid import Counts, score_profiles, two_places
from apikin_builder.evaluation.profiles import load_profiles
from apikin_builder.evaluation.report import table
from apikin_builder.settings import Settings
from apikin_core.engine import Engine

CLUSTERS = 10
SEEDS = range(5)
REPORTED_BEST_F1 = {"1": 0.75, "2": 0.89, "3": 0.89, "4": 0.95}  # deliverable D7, section 2


def check_arithmetic(tables: Path) -> None:
    rows = list(csv.DictReader(tables.read_text().splitlines()))
    for row in rows:
        ours = Counts(int(row["tcr"]), int(row["tcir"]), int(row["correct"])).rounded()
        if ours != (row["precision"], row["recall"], row["f1"]):
            sys.exit(f"The arithmetic gives {ours} for {row}")
    print(f"The arithmetic reproduces all {len(rows)} rows of the report's tables.\n")


def main(folder: Path) -> None:
    check_arithmetic(folder / "d7-tables.csv")
    profiles = load_profiles(folder / "profiles.csv")
    best = {name: [] for name in profiles}
    with TemporaryDirectory() as scratch:
        for seed in SEEDS:
            index = Path(scratch, f"index-{seed}")
            settings = Settings(
                encoder="none", taxonomy=folder / "taxonomy.csv", clusters=CLUSTERS, seed=seed
            )
            build_index([folder / "catalog.csv"], index, settings)
            for grid in score_profiles(Engine.open(index), profiles):
                best[grid.profile].append(grid.best.counts.f1)
    best["Mean"] = [mean(scores) for scores in zip(*best.values(), strict=True)]
    reported = REPORTED_BEST_F1 | {"Mean": mean(REPORTED_BEST_F1.values())}
    rows = [
        {
            "Profile": name,
            **{f"Seed {seed}": two_places(f1) for seed, f1 in zip(SEEDS, scores, strict=True)},
            "Mean": f"{float(mean(scores)):.3f}",
            "Report": f"{reported[name]:.2f}",
        }
        for name, scores in best.items()
    ]
    print(f"Best F1 over the grid, with {CLUSTERS} clusters (the report used other cities):")
    print(table(rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
