"""Topics and patterns as the values of a facet."""

from apikin_core.arrays import Mask
from apikin_core.attributes.listing import Value, ValuePage
from apikin_core.topics.facets import Facet


def list_groups(
    facet: Facet, attribute: str, search: str, size: int, counted: Mask | None
) -> ValuePage:
    """Those whose label contains `search`, or whose words match it as a filter's would."""
    wanted = search.strip().casefold()
    named = {group.id for group in facet.matching(wanted)}
    found = [g for g in facet.groups if g.id in named or wanted in g.label.casefold()]
    counts = [len(g.members) if counted is None else int(counted[g.members].sum()) for g in found]
    values = [
        Value(str(group.id), group.label, count, "", attribute)
        for group, count in zip(found, counts, strict=True)
        if count or counted is None
    ]
    values.sort(key=lambda value: -value.item_count)
    return ValuePage(values[:size], len(values))
