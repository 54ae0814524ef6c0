"""An attribute's values, counted among all items or some."""

from collections.abc import Sequence

import numpy as np

from apikin_core.arrays import Mask
from apikin_core.attributes.listing import Value, ValuePage
from apikin_core.attributes.values import SERVICE
from apikin_core.errors import QueryError
from apikin_core.query import MAX_LIMIT
from apikin_core.store.layout import Collection, Index


def items_among(collection: Collection, ids: Sequence[str]) -> Mask:
    """No ids means every item. An id may be missing, as after a rebuild."""
    if len(ids) > MAX_LIMIT:
        raise QueryError(f"the request has {len(ids):,} ids: the limit is {MAX_LIMIT:,}")
    mask = np.full(collection.size, not ids)
    mask[[row for row in map(collection.ids.find, ids) if row is not None]] = True
    return mask


def with_service_names(index: Index, page: ValuePage) -> ValuePage:
    services = index.collections["service"]

    def named(value: Value) -> Value:
        row = services.ids.find(value.value) if value.attribute == SERVICE else None
        return value if row is None else value._replace(label=services.card(row).name)

    return page._replace(values=list(map(named, page.values)))
