"""Reads a catalogue into the model on every core, and keeps only the number of operations."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from apikin_core.catalog.files import Source, find_sources, read_source


def operation_count(source: Source) -> int:
    return sum(len(service.operations) for service in read_source(source).services)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        sum(pool.map(operation_count, find_sources([Path(sys.argv[1])]).sources, chunksize=8))
