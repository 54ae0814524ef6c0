"""The catalogue's own groups: duplicates across APIs, then versions of one API, then boilerplate."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

import numpy as np

from apikin_core.answer import OverlapTotals
from apikin_core.overlap.groups import Group, find_groups
from apikin_core.overlap.result import Kind, Overlap
from apikin_core.overlap.search import Scope, Search
from apikin_core.overlap.totals import add_up, owners_of, services_of

_ONE_OWNER = 0.25  # what each further API of one owner counts for, beside another owner


def survey(search: Search, limit: int) -> Iterator[Overlap]:
    """Up to `limit` groups of each kind, or all for 0. The first has the totals."""
    owners = owners_of(search.services)
    groups = [group for scope in search.scopes for group in find_groups(scope, search.min_score)]
    groups.sort(key=partial(_strength, owners), reverse=True)
    duplicates = [group for group in groups if not group.boilerplate]
    kinds: dict[Kind, Iterator[Group]] = {
        "duplicate": iter(duplicates),
        "version": chain.from_iterable(map(_versions, search.scopes)),
        "boilerplate": (group for group in groups if group.boilerplate),
    }
    totals: OverlapTotals | None = add_up(duplicates, search.services, owners)
    for kind, found in kinds.items():
        for group in islice(found, limit or None):
            yield _overlap(search, group, kind)._replace(totals=totals)
            totals = None


def _strength(owners: Sequence[str], group: Group) -> float:
    """Distinctive jobs that several owners have built come first."""
    services = services_of(group)
    builders = len({owners[row] or row for row in services})
    spread = builders - 1 + _ONE_OWNER * (1 - builders / len(services))
    return group.distinction * float(np.log1p(spread) * group.chances.mean())


def _versions(scope: Scope) -> Iterator[Group]:
    """Groups of versions, the most often repeated first."""
    versions = scope.same_job.collection.versions
    sizes = np.bincount(versions.group[scope.admitted])[: len(versions.members)]
    for group in (-sizes).argsort(kind="stable")[: np.count_nonzero(sizes > 1)]:
        rows = np.array(versions.members[group][0])
        rows = rows[scope.admitted[rows]]
        leader, *members = rows[(~scope.searched[rows]).argsort(kind="stable")].tolist()
        yield Group(scope, leader, np.array(members), np.ones(len(members)), False, 0)


def _overlap(search: Search, group: Group, kind: Kind) -> Overlap:
    same_job = group.scope.same_job
    job = same_job.job_at(group.leader)
    answer = search.answer(group.scope.matches(job, group.members, group.chances))
    if kind == "version":
        answer.collapsed.clear()  # each version is a match of its own
    return Overlap(same_job.collection.card(group.leader), answer, kind)
