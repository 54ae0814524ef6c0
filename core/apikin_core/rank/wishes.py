"""The default answer to a profile alone: an exact ranking, one way from wishes to item.

DAMASK's two-way distance punishes an item for what nobody asked about, and its clusters lose good
matches. Here every item is considered, and the two-way distance only breaks ties.
"""

from apikin_core.rank.answer import Explanation
from apikin_core.rank.profile import Profile
from apikin_core.rank.request import Ranking, Request


def rank_by_wishes(request: Request, profile: Profile) -> Ranking:
    rows, distances = profile.nearest(request.admitted, request.depth)
    return Ranking(
        tiers=iter([(rows, 1 - distances)]),
        explain=lambda shown: [
            Explanation({"profile": 1.0}, wishes=profile.matches(row)) for row in shown.tolist()
        ],
    )
