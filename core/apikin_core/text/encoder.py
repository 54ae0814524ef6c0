"""Sentence vectors from a BERT-like model in ONNX, pooled as that model prescribes.

Texts go through one at a time. A quantised model scales its activations by the whole batch, so a
text's vector would otherwise depend on its neighbours.
"""

import os
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from apikin_core.arrays import Floats, unit_length
from apikin_core.store.layout import EncoderModel
from apikin_core.text.analyzer import chunk_tokens
from apikin_core.text.weighting import REQUEST_TERMS, REQUEST_WEIGHT
from apikin_core.text.wordpiece import Pieces, WordPiece

PASSAGE_TOKENS = 96
QUERY_TOKENS = 254
_FILLER_WEIGHT = 0.25  # of stop words, punctuation and markers in the mean
_SHORTEST_CLAUSE = 4  # tokens
_LETTERS_PER_SIGN = 2


class Encoder:
    """Safe across threads."""

    def __init__(self, model: EncoderModel) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import
        import onnxruntime  # slow, and an index without a model never needs it

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3  # errors only
        self._session = onnxruntime.InferenceSession(
            model.onnx.tobytes(), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._output = [self._session.get_outputs()[0].name]
        pieces = model.vocabulary.tobytes().decode().split("\n")
        self._tokenizer = WordPiece(pieces, lower_case=model.lower_case)
        self._pooling = model.pooling
        self.baseline = model.baseline

    def knows(self, word: str) -> bool:
        """Whether the model has a token for the whole word, as it has for common words only."""
        return self._tokenizer.has(word)

    def can_read(self, text: str) -> bool:
        """Whether most letters are of scripts that the model has learned. Others give noise."""
        if text.isascii():
            return True
        readable = [self._tokenizer.can_read(letter) for letter in text if letter.isalpha()]
        # A character of a script without an alphabet says as much as several letters.
        return sum(readable) >= _LETTERS_PER_SIGN * (len(readable) - sum(readable))

    def passage_vector(self, passage: str) -> Floats:
        """Zero for a passage that the model cannot read."""
        words = self._tokenizer.encode(passage if self.can_read(passage) else "", PASSAGE_TOKENS)
        vector = self._pooled(self._token_vectors(words), _token_weights(words))
        return unit_length(vector) * bool(words)

    def query_vectors(self, clauses: Sequence[str]) -> Floats:
        """A vector for the whole text, then one for each clause if there are several.

        One pass gives them all: a clause's vector is pooled from its own tokens.
        """
        words: list[Pieces] = []
        ends = [1]  # of each clause's tokens, after the first marker
        for clause in clauses:
            found = self._tokenizer.encode(clause, QUERY_TOKENS - ends[-1])
            words += found
            ends.append(ends[-1] + sum(len(pieces) for _, pieces in found))
        tokens, weights = self._token_vectors(words), _token_weights(words)
        vectors = [self._pooled(tokens, weights)]
        spans = [slice(a, b) for a, b in pairwise(ends) if b - a >= _SHORTEST_CLAUSE]
        if len(spans) > 1 and self._pooling != "cls" and tokens.ndim > 1:
            vectors += [self._pooled(tokens[span], weights[span]) for span in spans]
        return unit_length(np.array(vectors))

    def _token_vectors(self, words: Sequence[Pieces]) -> Floats:
        ids = [piece for _, pieces in words for piece in pieces]
        tokens = np.array([[self._tokenizer.first, *ids, self._tokenizer.last]], np.int64)
        feed = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        vectors: Floats = self._session.run(self._output, {n: feed[n] for n in self._inputs})[0][0]
        return vectors

    def _pooled(self, tokens: Floats, weights: Floats) -> Floats:
        if tokens.ndim == 1:  # the model has pooled them itself
            return tokens
        pooled: Floats
        if self._pooling == "mean":
            pooled = weights @ tokens
        else:
            pooled = tokens[0] if self._pooling == "cls" else tokens.max(axis=0)
        return pooled


def _token_weights(words: Sequence[Pieces]) -> Floats:
    """For a mean in which filler counts for little, and a word of many pieces is not inflated."""
    weights = [_FILLER_WEIGHT]
    for word, pieces in words:
        weight = _word_weight(word)
        weights += [weight / len(pieces) ** 0.5] * len(pieces)
    return np.array([*weights, _FILLER_WEIGHT], np.float32)


def _word_weight(word: str) -> float:
    found = chunk_tokens(word)
    return _FILLER_WEIGHT if not found else REQUEST_WEIGHT if found[0].term in REQUEST_TERMS else 1
