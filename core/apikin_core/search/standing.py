"""What makes an item a likely answer whatever is asked, such as being current and documented."""

import re
from collections.abc import Hashable, Sequence

import numpy as np

from apikin_core.arrays import Floats, Ints
from apikin_core.text.outline import Outline

# The columns of `Subjects.standing`. Each lies between 0 and 1.
STANDING = ("deprecated", "superseded", "depth", "inputs", "prose", "service size")

_PRERELEASE = re.compile(r"(?i)alpha|beta|preview|rc\d|snapshot")


def standing_of(
    outlines: Sequence[Outline], services: Sequence[Outline], service_of: Ints
) -> Floats:
    sizes = np.bincount(service_of)[service_of]
    depths = np.array([outline.depth for outline in outlines])
    usual = np.bincount(service_of, depths)[service_of] / sizes
    columns = [
        [outline.deprecated for outline in outlines],
        _superseded(outlines, services, service_of),
        0.5 + (depths - usual) / 6,
        np.log1p([outline.inputs for outline in outlines]) / np.log(64),
        np.log1p(np.array([outline.characters for outline in outlines]) / 20) / np.log(100),
        np.log(sizes) / np.log(20_000),
    ]
    return np.array(columns, np.float32).T.clip(0, 1).astype(np.float16, order="C")


def version_order(version: str) -> tuple[bool, list[int]]:
    """Greater for the version to prefer: a stable one, then the newest."""
    return not _PRERELEASE.search(version), [int(n) for n in re.findall(r"\d{1,9}", version)]


def _superseded(
    outlines: Sequence[Outline], services: Sequence[Outline], service_of: Ints
) -> list[bool]:
    """Whether the same API has the same operation, or is itself there, in a preferred version."""
    # Of mirrors with one version, those with numbers in their paths are the special editions.
    orders = [
        (version_order(s.version), -sum(map(str.isdigit, s.path)), -len(s.path)) for s in services
    ]
    best: dict[Hashable, tuple[object, ...]] = {}
    ranked = []
    for outline, row in zip(outlines, service_of.tolist(), strict=True):
        service = services[row]
        key = service.provider, service.key, outline.key
        order = (orders[row], version_order(outline.version))
        best[key] = max(order, best.get(key, order))
        ranked.append((key, order))
    return [order != best[key] for key, order in ranked]
