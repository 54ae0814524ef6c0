"""apikin with default settings, and by words alone. In process, as the ablation must be."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from apikin_core.engine import Engine
from apikin_core.errors import IndexFileError
from apikin_core.query import Query
from apikin_core.store.reader import open_index
from apikin_server.child import APIKIN
from benchmarks.fit.examples import without_encoder
from benchmarks.requests.results import TOP, Outcome, Result
from benchmarks.requests.sets import Request

DEFAULT, WORDS_ONLY = SYSTEMS = "apikin", "apikin --encoder none"


def engines(catalogue: Path, path: Path, *, rebuild: bool) -> dict[str, Engine]:
    if rebuild or not path.exists():
        # Naming the default encoder makes the build fail rather than go on without it.
        command = [*APIKIN, "build", catalogue, f"--index={path}", "--encoder=minilm"]
        subprocess.run(command, stdout=sys.stderr, check=True)
    try:
        index, size = open_index(path)
    except IndexFileError as error:
        sys.exit(f"{error}, or use --rebuild")
    if index.encoder is None:
        sys.exit(f"{path} was built without an encoder: use --rebuild")
    return {DEFAULT: Engine(index, size), WORDS_ONLY: Engine(without_encoder(index), size)}


def outcomes(engine: Engine, catalogue: str, requests: Sequence[Request]) -> list[Outcome]:
    def results(request: Request) -> list[Result]:
        answer = engine.recommend(Query(text=request.text, level=request.level, limit=TOP))
        return [
            Result((item, *answer.collapsed.get(place, ())), score)
            for place, (item, score) in enumerate(zip(answer.ids, answer.scores, strict=True))
        ]

    return [Outcome(catalogue, request, results(request)) for request in requests]
