"""Builds one collection. Services and operations both come through here."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from apikin_builder.attributes import build_attribute
from apikin_builder.clusters import build_clusters
from apikin_builder.corpus import Corpus
from apikin_builder.counting import FIELD_COUNT
from apikin_builder.patterns import mine_patterns
from apikin_builder.settings import Settings
from apikin_builder.stages import Stages
from apikin_builder.topics.learning import infer_topics, summarise_topics, train_topics
from apikin_core.catalog.model import Level
from apikin_core.store.layout import Collection, Kind, Taxonomy, Vocabulary
from apikin_core.store.packed import Packed
from apikin_core.store.tables import Lookup, Records
from apikin_core.text.analyzer import name_key


def build_collection(
    level: Level,
    corpus: Corpus,
    kinds: Mapping[str, Kind],
    taxonomy: Taxonomy,
    settings: Settings,
    stages: Stages,
) -> Collection:
    terms, shown = corpus.counts.terms, corpus.counts.words
    words = [shown.get(term, term) for term in terms]
    counts = corpus.counts.weighted_sum([1.0] * FIELD_COUNT)
    holders = np.bincount(counts.indices, minlength=len(terms))
    rarity = np.log(len(corpus) / holders).astype(np.float32)

    plain = np.array([term in shown for term in terms], np.bool_)
    topics = train_topics(counts, rarity, plain, settings, stages)
    vectors = infer_topics(topics, counts, rarity, stages)

    stages.progress("Mining patterns", 0, 1)
    patterns = mine_patterns(vectors, settings.assign, settings.least_support(len(corpus)))
    stages.progress("Mining patterns", 1, 1)

    attributes = {
        name: build_attribute(name, kinds[name_key(name)], column, len(corpus), taxonomy)
        for name, column in corpus.columns.items()
    }
    count, report = settings.cluster_count(len(corpus)), partial(stages.progress, "Clustering")

    return Collection(
        level=level,
        ids=Lookup.of(corpus.ids),
        cards=Packed.of(corpus.cards),
        records=Records.of(corpus.records),
        vocabulary=Vocabulary(Lookup.of(terms), Packed.of(words), rarity),
        topics=topics,
        topic_summary=summarise_topics(topics, vectors, words),
        topic_vectors=vectors,
        patterns=patterns,
        attributes=attributes,
        clusters=build_clusters(attributes, taxonomy, count, settings.seed, report),
    )
