"""A taxonomy as its files state it, before cycles are merged."""

from dataclasses import dataclass, field

from apikin_core.catalog.reading import Problem


@dataclass(slots=True)
class ConceptGraph:
    # Every concept, by its IRI or, from a table, its name as first written.
    labels: dict[str, list[str]] = field(default_factory=dict)
    # (child, parent). An equivalence is an edge each way.
    edges: set[tuple[str, str]] = field(default_factory=set)
    warnings: list[Problem] = field(default_factory=list)
