"""Strategy `damask`: Moreno, Valls and others' recommender.

Only the members of the clusters nearest to the profile are measured, and those under a relative
distance are recommended. docs/methods.md says which formulas are reconstructed.
"""

import numpy as np

from apikin_core.answer import Explanation
from apikin_core.arrays import NO_ROWS, Floats, Ints, best_first
from apikin_core.attributes.distance import set_distances
from apikin_core.attributes.profile import Profile
from apikin_core.errors import QueryError
from apikin_core.rank.request import Request
from apikin_core.rank.strategy import Ranking, Resources, Strategy

DEFAULT_CLUSTERS = 3
DEFAULT_MAX_DISTANCE = 0.3


class Damask(Strategy):
    name = "damask"
    takes = ("ids", "profile", "weights", "clusters", "max_distance")

    def __init__(self, resources: Resources) -> None:
        super().__init__(resources)
        self._clusters = resources.collection.clusters
        self._lookup = resources.lookup

    def rank(self, request: Request) -> Ranking:
        query, built = request.query, len(self._clusters.members)
        if query.clusters is not None and not 1 <= query.clusters <= built:
            raise QueryError(f"clusters is {query.clusters}: this index has {built}, use 1 to that")
        cut = DEFAULT_MAX_DISTANCE if query.max_distance is None else query.max_distance
        if not 0 <= cut <= 1:
            raise QueryError(f"max_distance is {cut}: use a relative distance from 0 to 1")

        profile = Profile(self._lookup, self._wishes(request), query.weights)
        rows = self._members(request, profile, query.clusters or DEFAULT_CLUSTERS)
        distances = profile.two_way(rows)
        if len(rows) and cut < 1:
            excess = distances - distances.min()
            near = (excess < cut * excess.max()) | (excess == 0)
            rows, distances = rows[near], distances[near]
        return Ranking(
            tiers=iter([best_first(rows, 1 - distances, request.depth)]),
            explain=lambda shown: [
                Explanation({"profile": 1.0}, wishes=profile.matches(row)) for row in shown.tolist()
            ],
        )

    def _wishes(self, request: Request) -> dict[str, list[str]]:
        """The report treats a profile as an item, so a seed's own values are wishes too."""
        wishes = {name: list(values) for name, values in request.query.profile.items()}
        for seed in request.seeds:
            for name in self._clusters.attributes:
                attribute = self._collection.attributes[name]
                held = attribute.values.take(attribute.of_items[seed].tolist())
                wishes.setdefault(name, []).extend(filter(None, held))
        if not any(wishes.values()):
            raise QueryError("the seeds have no attributes to match: give a profile")
        return wishes

    def _members(self, request: Request, profile: Profile, count: int) -> Ints:
        """The members of the `count` nearest clusters in which any member passes the filters."""
        distances: Floats = np.zeros(len(self._clusters.members))
        for attribute, _, table, weight in profile.parts:
            distances += weight * set_distances(table, self._clusters.centroids[attribute.name])[0]
        found = [NO_ROWS]
        for cluster in distances.argsort(kind="stable"):
            if len(members := request.results_among(self._clusters.members[cluster])):
                found.append(members)
            if len(found) > count:
                break
        return np.sort(np.concatenate(found))
