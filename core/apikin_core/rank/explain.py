"""Says why the default strategy ranked items as it did."""

from collections.abc import Sequence

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import Floats, Ints
from apikin_core.rank.request import Request
from apikin_core.rank.signals import Evidence


def explain(request: Request, evidence: Sequence[Evidence], rows: Ints) -> list[Explanation]:
    """Each signal's share of each score, with whatever that signal adds."""
    explanations = [Explanation(shares) for shares in _shares(evidence, rows)]
    for each in evidence:
        each.signal.explain(request, rows, explanations)
    return explanations


def _shares(evidence: Sequence[Evidence], rows: Ints) -> list[dict[str, float]]:
    parts: dict[str, Floats] = {}
    for name, weight, signal, _ in evidence:
        scores = weight * signal.scores(rows)
        for part, shares in (signal.shares(rows) or {name: np.ones(len(rows))}).items():
            parts[part] = scores * shares + parts.get(part, 0)
    table = np.array(list(parts.values()))
    shares = (table / np.maximum(table.sum(axis=0), 1e-30)).T.tolist()
    return [{n: share for n, share in zip(parts, row, strict=True) if share} for row in shares]
