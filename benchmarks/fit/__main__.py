"""python -m benchmarks.fit DATA_FOLDER INDEX_FOLDER

Fits the weights of the model of texts, and writes them into the package.

It learns from the part "fit" of benchmarks/requests, and from the even-numbered queries of five
judged sets in DATA_FOLDER. INDEX_FOLDER holds NAME.lmdb for each of the eight, built with MiniLM.
"""

import argparse
import csv
from collections.abc import Iterator
from pathlib import Path

from apikin_core.rank import text_model
from apikin_core.store.reader import open_index
from benchmarks.fit.examples import examples_of, without_encoder
from benchmarks.fit.model import fit
from benchmarks.requests import sets

# ToolLinkOS is left out: its answers include prerequisites, which do not do the job themselves.
JUDGED_SETS = ("metatool", "nestful", "programmableweb", "restbench", "seal-tools")
HEADER = ("signal", "feature", "words short", "words long", "meaning short", "meaning long")


def folders(data: Path) -> Iterator[Path]:
    yield from (sets.HERE / name for name in sets.CATALOGUES)
    yield from (data / name for name in JUDGED_SETS)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", metavar="DATA_FOLDER", type=Path)
    parser.add_argument("indexes", metavar="INDEX_FOLDER", type=Path)
    options = parser.parse_args()
    by_words, by_meaning = [], []
    for folder in folders(options.data):
        index, _ = open_index(options.indexes / f"{folder.name}.lmdb")
        if index.encoder is None:
            parser.error(f"build {folder.name}.lmdb with --encoder minilm")
        requests = [request for request in sets.load(folder) if request.part == "fit"]
        by_words += examples_of(folder.name, without_encoder(index), requests)
        by_meaning += examples_of(folder.name, index, requests)
        print(f"{folder.name}: {len(requests):,} requests", flush=True)

    words, meaning = fit(by_words), fit(by_meaning)
    path = Path(text_model.__file__).with_name(text_model.WEIGHTS_FILE)
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(HEADER)
        for key in sorted(meaning, key=lambda key: key[0]):
            writer.writerow(
                [*key, *(f"{w:z.2f}" for w in (*words.get(key, (0, 0)), *meaning[key]))]
            )
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
