"""For each operation of a draft, the indexed operations that already do its job."""

from collections.abc import Callable, Iterator

import numpy as np

from apikin_core.arrays import Mask
from apikin_core.attributes.values import provider_of
from apikin_core.catalog.model import Service
from apikin_core.names import name_key
from apikin_core.overlap.boilerplate import is_boilerplate
from apikin_core.overlap.search import Overlap, Search
from apikin_core.rank.request import Drafts
from apikin_core.store.records import card_of, unpack_record
from apikin_core.text.encoder import Encoder
from apikin_core.text.passages import passage_of

_CANDIDATES = 60
_OWN_CANDIDATES = 10


def check_draft(
    search: Search, drafts: Drafts, encoder: Callable[[], Encoder]
) -> Iterator[Overlap]:
    """The draft's own versions are searched apart, or they would crowd out every other API."""
    latest = None
    for draft in drafts:
        item, service = draft
        if service is not latest:
            latest, own = service, _versions_of(search, service) & search.admitted
        encoded = search.collection.sentence_vectors
        job = search.jobs.of(
            item, encoder().passage_vector(passage_of(*draft)) if encoded else None
        )
        others = search.candidates(search.admitted & ~own, _CANDIDATES, drafts=[draft])
        if matches := search.same_job(job, others):
            common = is_boilerplate(search, job, matches)
            yield search.overlap(
                card_of(*draft), job, matches, "boilerplate" if common else "duplicate"
            )
        else:
            earlier = search.candidates(own, _OWN_CANDIDATES, drafts=[draft]) if own.any() else []
            yield search.overlap(card_of(*draft), job, search.same_job(job, earlier), "version")


def _versions_of(search: Search, draft: Service) -> Mask:
    """The rows of the services that declare the draft's provider and title."""
    services, provider = search.services, provider_of(draft)
    name = services.names.find(name_key(draft.name))
    namesakes = services.named[name].tolist() if provider and name is not None else []
    same = [
        row
        for row in namesakes
        if provider_of(unpack_record(services.records[row], Service)) == provider
    ]
    return np.isin(search.service_of, same)
