"""Builds, each as a whole process: reading alone, the plain build, and with the encoder."""

import json
import os
import random
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from apikin_builder.read.encoder import fetch, load_minilm
from apikin_core.arrays import unit_length
from apikin_core.text.encoder import Encoder
from benchmarks.quality.minilm import MODEL_SHA256
from benchmarks.speed.corpus import corpus_of
from benchmarks.speed.peers import Qdrant
from benchmarks.speed.processes import Cost, build, measure
from benchmarks.speed.replicas import operations_in
from benchmarks.speed.table import Row
from benchmarks.speed.timing import interleave
from benchmarks.speed.workload import WITH_ENCODER, Workload

BUILD_ROUNDS = 2
CHANGED_SHARE = 0.01

_PARSE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.json"):
    json.loads(path.read_bytes())
"""
_READ = """
import pathlib, sys
from apikin_builder.read.catalogue import read_catalogue
from apikin_builder.settings import Settings
from apikin_builder.parallel.stages import running_stages
with running_stages(lambda *progress: None) as stages:
    read_catalogue([pathlib.Path(sys.argv[1])], Settings(encoder="none"), stages)
"""


def plain(workload: Workload) -> Iterator[Row]:
    (parsing, _), (bare, bare_peak), (reading, reading_peak), (whole, peak) = _interleaved(
        partial(measure, sys.executable, "-c", _PARSE, workload.catalogue),
        partial(measure, sys.executable, "-m", "benchmarks.speed.reading", workload.catalogue),
        partial(measure, sys.executable, "-c", _READ, workload.catalogue),
        partial(build, workload.catalogue, workload.index),
    )
    reference = "`json.loads`, one core"
    yield Row("Reading alone, two cores", "s", bare, reference, parsing, at_most=3)
    yield Row("Reading alone, peak memory", "MB", bare_peak, at_most=1_000)
    yield Row("Reading and analysis, two cores", "s", reading, reference, parsing)
    yield Row("Reading and analysis, peak memory", "MB", reading_peak)
    yield Row("Whole build, two cores", "s", whole, reference, parsing, at_most=15)
    yield Row("Whole build, peak memory", "MB", peak, at_most=2_000)
    yield Row("Index file", "MB", [workload.index.stat().st_size / 1e6])


def with_encoder(workload: Workload) -> Iterator[Row]:
    engine, peer = workload.encoded_engine, "float32 MiniLM and Qdrant hybrid"
    if first := workload.first_builds.get(workload.encoded_index):
        yield Row("First build with the encoder", "s", [first.seconds])
        yield Row("First build with the encoder, peak memory", "MB", [first.megabytes])
    theirs = _minilm_and_qdrant(workload).by_text, workload.texts
    timings = interleave({"apikin": workload.by_text(engine), peer: theirs})
    yield timings.row("Engine, text with the encoder", "apikin", peer, at_most=0.5)
    yield timings.row("Engine, text with the encoder", "apikin", peer, percent=99)

    changed = workload.cached_folder("changed", partial(_write_changed, workload))
    index = workload.folder / "changed.lmdb"

    def rebuild() -> Cost:
        shutil.copyfile(workload.encoded_index, index)
        return build(changed, index, *WITH_ENCODER)

    (without, _), (again, _) = _interleaved(partial(build, changed, index), rebuild)
    index.unlink()
    path = f"Rebuild with the encoder, {CHANGED_SHARE:.0%} of files changed"
    yield Row(path, "s", again, "build without it", without, at_most=1.5)


def _interleaved(*runs: Callable[[], Cost]) -> list[tuple[Sequence[float], ...]]:
    """For each run, its seconds and its megabytes in every round."""
    rounds = [[run() for run in runs] for _ in range(BUILD_ROUNDS)]
    return [tuple(zip(*costs, strict=True)) for costs in zip(*rounds, strict=True)]


def _minilm_and_qdrant(workload: Workload) -> Qdrant:
    """Only queries are timed, so Qdrant holds apikin's vectors of the operations."""
    onnx = np.frombuffer(fetch("onnx/model.onnx", MODEL_SHA256), np.uint8)
    encoder = Encoder(replace(load_minilm(), onnx=onnx))
    operations = workload.encoded_engine.index.collections["operation"]
    row_of = {c.id: row for row, c in enumerate(operations.cards_at(range(operations.size)))}
    codes = operations.sentence_vectors.codes[[row_of[item] for item in corpus_of(workload).ids]]
    vectors = unit_length(codes.astype(np.float32))
    return Qdrant(workload, vectors, lambda text: encoder.query_vectors([text])[0])


def _write_changed(workload: Workload, folder: Path) -> None:
    """Hard links to the files, but for a few whose every operation has a new summary."""
    count = max(1, round(CHANGED_SHARE * len(workload.sources)))
    chosen = {source.name for source in random.Random(0).sample(workload.sources, count)}
    for source in workload.sources:
        target = folder / source.name
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.name in chosen:
            document = json.loads(Path(source.path).read_bytes())
            for path_item, method in operations_in(document):
                path_item[method]["summary"] = f"Revised: {path_item[method].get('summary', '')}"
            target.write_text(json.dumps(document))
        else:
            os.link(source.path, target)
