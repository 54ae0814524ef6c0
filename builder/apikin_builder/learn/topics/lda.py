"""Trains Latent Dirichlet Allocation with gensim: the alternative to the CTM."""

import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel

from apikin_builder.learn.topics.blocks import as_matrix
from apikin_builder.parallel.stages import Stages
from apikin_core.arrays import Ints
from apikin_core.store.layout import Topics
from apikin_core.topics.inference import Documents

PASSES = 10


def train_lda(documents: Documents, slots: Ints, count: int, seed: int, stages: Stages) -> Topics:
    width = int(slots.max()) + 1
    corpus = Sparse2Corpus(as_matrix(documents, width), documents_columns=False)
    stages.progress("Training topics", 0, 1)
    model = LdaModel(
        corpus,
        num_topics=count,
        id2word={slot: str(slot) for slot in range(width)},
        passes=PASSES,
        random_state=seed,
        eval_every=None,
    )
    stages.progress("Training topics", 1, 1)
    return Topics(
        model="lda",
        slots=slots,
        word_given_topic=np.ascontiguousarray(model.get_topics().T, np.float32),
        prior=model.alpha.astype(np.float32),
        precision=np.empty((0, 0), np.float32),
        tempered=True,
    )
