"""Reads a catalogue in parallel into one corpus for each level, and accounts for every file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import SupportsBytes

from apikin_builder.parallel.stages import Stages
from apikin_builder.read.corpus import Corpus, SourcedItem, corpus_of, merge_corpora
from apikin_builder.settings import NO_ENCODER, Settings
from apikin_core.catalog.files import Problem, Source, drop_parts, find_sources, read_source
from apikin_core.catalog.model import Level
from apikin_core.errors import BuildError

BATCH_BYTES = 12 << 20  # the total size of the files that one task reads
_BYTES_PER_SECOND = 16 << 20  # roughly what one core reads, to judge whether to start workers

Spool = Callable[[Sequence[SupportsBytes]], list[SupportsBytes]]  # moves records to disk


@dataclass(slots=True)
class Omissions:
    left_out: list[Problem] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    passed_over: int = 0


@dataclass(slots=True)
class _Batch:
    services: Corpus
    operations: Corpus
    lines: list[int | None]  # where each service starts
    operation_counts: list[int]  # of each service
    errors: list[Problem]
    warnings: list[Problem]
    empty: list[str]  # files with no service and no error
    parts: dict[str, set[str]]  # for each file, those that it pulled in


def read_catalogue(
    catalogues: Sequence[Path], settings: Settings, stages: Stages, spool: Spool = list
) -> tuple[dict[Level, Corpus], Omissions]:
    listing = find_sources(catalogues, settings.exclude)
    read = partial(_read_batch, encoded=settings.encoder != NO_ENCODER)
    stages.expect(sum(source.size for source in listing.sources) / _BYTES_PER_SECOND)
    batches = []
    shared: dict[bytes, bytes] = {}
    for batch in stages.map("Reading", read, list(_batches(listing.sources))):
        for corpus in batch.services, batch.operations:
            corpus.records = spool(corpus.records)
            corpus.definitions = [each and each.sharing(shared) for each in corpus.definitions]
        batches.append(batch)
    stages.release_memory()  # a worker keeps the memory of its largest document
    parts = drop_parts({name: pulled for batch in batches for name, pulled in batch.parts.items()})
    services, operations, repeats = _first_of_each_id(batches, parts)

    errors = sorted([e for b in batches for e in b.errors] + repeats, key=_file_and_line)
    if errors and not settings.skip_invalid:
        raise failure(errors)
    if not services:
        raise BuildError(
            f"no description found in {', '.join(map(str, catalogues))}: "
            "give a file or a folder in a supported format"
        )
    corpora: dict[Level, Corpus] = {
        "service": merge_corpora([b.services for b in batches], services)
    }
    if operations:
        corpora["operation"] = merge_corpora([b.operations for b in batches], operations)
    pulled_in = {name for batch in batches for names in batch.parts.values() for name in names}
    empty = {name for batch in batches for name in batch.empty} - pulled_in
    return corpora, Omissions(
        left_out=errors + [Problem(name, None, "excluded") for name in listing.excluded],
        warnings=list(dict.fromkeys(w for batch in batches for w in batch.warnings)),
        passed_over=listing.passed_over + len(empty),
    )


def _batches(sources: Sequence[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    size = 0
    for source in sources:
        if batch and size + source.size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(source)
        size += source.size
    yield batch


def _read_batch(sources: list[Source], *, encoded: bool) -> _Batch:
    readings = [(source.name, read_source(source)) for source in sources]
    services = [SourcedItem(s, s, name) for name, reading in readings for s in reading.services]
    operations = [
        SourcedItem(
            replace(operation, attributes=service.attributes | operation.attributes), service, name
        )
        for _, service, name in services
        for operation in service.operations
    ]
    return _Batch(
        services=corpus_of(services, encoded=encoded),
        operations=corpus_of(operations, encoded=encoded),
        lines=[line for _, reading in readings for line in reading.lines],
        operation_counts=[len(service.operations) for _, service, _ in services],
        errors=[error for _, reading in readings for error in reading.errors],
        warnings=[warning for _, reading in readings for warning in reading.warnings],
        empty=[name for name, reading in readings if not (reading.services or reading.errors)],
        parts={name: reading.parts for name, reading in readings},
    )


def _first_of_each_id(
    batches: list[_Batch], parts: set[str]
) -> tuple[list[int], list[int], list[Problem]]:
    """The positions of the services and operations to keep, and a problem for each repeat.

    The two levels share one set of ids. A service that repeats any id is left out, together
    with all its operations.
    """
    operation_ids = enumerate(chain.from_iterable(batch.operations.ids for batch in batches))
    entries = chain.from_iterable(
        zip(b.services.ids, b.services.sources, b.lines, b.operation_counts, strict=True)
        for b in batches
    )
    services: list[int] = []
    operations: list[int] = []
    repeats = []
    used_in: dict[str, str] = {}
    for position, (service, source, line, count) in enumerate(entries):
        own: dict[str, int] = {}
        for place, operation in islice(operation_ids, count):
            own.setdefault(operation, place)
        if source in parts:
            continue
        if taken := next(filter(used_in.__contains__, (service, *own)), None):
            cause = f"the id {taken!r} is already used in {used_in[taken]}"
            repeats.append(Problem(source, line, cause))
        else:
            used_in |= dict.fromkeys((service, *own), f"{source}:{line}" if line else source)
            services.append(position)
            operations += own.values()
    return services, operations, repeats


def _file_and_line(problem: Problem) -> tuple[str, int]:
    return problem.path, problem.line or 0


def failure(errors: list[Problem]) -> BuildError:
    files = len({error.path for error in errors})
    return BuildError(
        "\n".join(
            [
                f"{files:,} {'file' if files == 1 else 'files'} cannot be indexed:",
                *(f"  {error}" for error in errors),
                "Fix them, leave them out with --exclude GLOB, or go on with --skip-invalid.",
            ]
        )
    )
