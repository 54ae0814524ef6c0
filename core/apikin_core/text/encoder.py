"""Sentence vectors from a BERT-like model in ONNX, by a weighted mean of its token vectors.

Texts go through one at a time. A quantised model scales its activations by the whole batch, so a
text's vector would otherwise depend on its neighbours.
"""

import os
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from apikin_core.arrays import Floats, unit_length
from apikin_core.catalog.model import Item, Parameter, Service
from apikin_core.errors import NotBuiltError
from apikin_core.store.layout import EncoderModel
from apikin_core.text.analyzer import chunk_tokens, spaced
from apikin_core.text.fields import signature
from apikin_core.text.weighting import REQUEST_TERMS, REQUEST_WEIGHT
from apikin_core.text.wordpiece import WordPiece

PASSAGE_TOKENS = 96
QUERY_TOKENS = 254
_FILLER_WEIGHT = 0.25  # of stop words, punctuation and markers in the mean
_SHORTEST_CLAUSE = 4  # tokens
_LISTED = 12  # operations or parameters in a passage
_CHARACTERS_PER_TOKEN = 8  # more than any real text has


class Encoder:
    """Safe across threads."""

    def __init__(self, model: EncoderModel) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import
        try:
            import onnxruntime
        except ImportError:
            raise NotBuiltError(
                "an encoder needs onnxruntime: install apikin with the extra 'encoder'"
            ) from None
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

    def passage_vector(self, passage: str) -> Floats:
        words = self._tokenizer.encode(passage, PASSAGE_TOKENS)
        return unit_length(self._weighted_tokens(words).sum(axis=0))

    def query_vectors(self, clauses: Sequence[str]) -> Floats:
        """A vector for the whole text, then one for each clause if there are several.

        One pass gives them all: a clause's vector is the mean of its own tokens.
        """
        words: list[tuple[str, list[int]]] = []
        ends = [1]  # of each clause's tokens, after the first marker
        for clause in clauses:
            found = self._tokenizer.encode(clause, QUERY_TOKENS - ends[-1])
            words += found
            ends.append(ends[-1] + sum(len(pieces) for _, pieces in found))
        tokens = self._weighted_tokens(words)
        spans = [(a, b) for a, b in pairwise(ends) if b - a >= _SHORTEST_CLAUSE]
        parts = [tokens[a:b].sum(axis=0) for a, b in spans if len(spans) > 1]
        return unit_length(np.array([tokens.sum(axis=0), *parts]))

    def _weighted_tokens(self, words: list[tuple[str, list[int]]]) -> Floats:
        ids, weights = [self._tokenizer.first], [_FILLER_WEIGHT]
        for word, pieces in words:
            ids += pieces
            weights += [_word_weight(word) / len(pieces) ** 0.5] * len(pieces)
        tokens = np.array([[*ids, self._tokenizer.last]], np.int64)
        feed = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        vectors: Floats = self._session.run(self._output, {n: feed[n] for n in self._inputs})[0][0]
        return vectors * np.array([*weights, _FILLER_WEIGHT], np.float32)[:, None]


def _word_weight(word: str) -> float:
    found = chunk_tokens(word)
    return _FILLER_WEIGHT if not found else REQUEST_WEIGHT if found[0].term in REQUEST_TERMS else 1


def passage_of(item: Item, service: Service) -> str:
    """What an item is encoded as. Parameters blur what it is for, so they only replace prose."""
    parts = [item.summary, item.description]
    if isinstance(item, Service):
        operations = item.operations[:_LISTED]
        if any(parts) or len(operations) > 1:
            parts += [each.summary or spaced(each.name) for each in operations]
        else:
            parts += [each.summary or each.description for each in operations]
    if not any(parts):
        sides = zip(("takes", "returns"), signature(item), strict=True)
        parts = [f"{verb} {', '.join(map(_named, side[:_LISTED]))}" for verb, side in sides if side]
    name = spaced(item.name if item is service else f"{service.name} {item.name}")
    passage = f"{name}: {'. '.join(filter(None, parts))}"
    return passage[: PASSAGE_TOKENS * _CHARACTERS_PER_TOKEN]


def _named(parameter: Parameter) -> str:
    inside = " ".join(map(spaced, parameter.fields[: _LISTED // 2]))
    return f"{spaced(parameter.name)} ({inside})" if inside else spaced(parameter.name)
