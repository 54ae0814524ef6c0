"""Keys by which items are later grouped: for exact titles, and for versions of one API."""

import re

from apikin_core.attributes.values import category_key, provider_of
from apikin_core.catalog.model import Item, Service
from apikin_core.text.analyzer import phrase_key, tokens

_VERSION_IN_PATH = re.compile(r"/v\d[\w.]*(?=/|$)")


def version_key(item: Item, service: Service) -> str:
    """Equal for versions, such as `/v1/pets` and `/v2/pets`. Empty if no provider is declared."""
    provider = provider_of(service)
    if not provider:
        return ""
    operation = "" if item is service else _VERSION_IN_PATH.sub("", item.id[len(service.id) :])
    return "\n".join([provider, category_key(service.name), operation])


def title_key(item: Item) -> str:
    return phrase_key(tokens(item.summary or item.name))
