"""Topics and patterns as the values of a facet."""

from apikin_core.attributes.listing import Value, ValuePage
from apikin_core.topics.facets import Facet


def list_groups(facet: Facet, attribute: str, search: str, size: int) -> ValuePage:
    """Those whose label contains `search`, or whose words match it as a filter's would."""
    wanted = search.strip().casefold()
    named = {group.id for group in facet.matching(wanted)}
    found = [g for g in facet.groups if g.id in named or wanted in g.label.casefold()]
    found.sort(key=lambda group: -len(group.members))
    values = [Value(str(g.id), g.label, len(g.members), "", attribute) for g in found[:size]]
    return ValuePage(values, len(found))
