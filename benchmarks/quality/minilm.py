"""all-MiniLM-L6-v2 as published: float32, a plain mean of up to 256 tokens."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from apikin_builder.read.encoder import MINILM_SHA256, fetch
from apikin_core.arrays import unit_length
from apikin_core.text.wordpiece import WordPiece
from benchmarks.quality.sets import Array

MODEL_SHA256 = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"
_TOKENS = 254  # between the two markers


def vectors(texts: Sequence[str], work: Path) -> Array:
    """One of unit length for each text. They are kept in `work` for the next run."""
    digest = hashlib.sha256(json.dumps([MODEL_SHA256, texts]).encode()).hexdigest()
    path = work / f"minilm-{digest[:16]}.npy"
    if not path.exists():
        np.save(path, _encode(texts))
    return np.load(path)


def _encode(texts: Sequence[str]) -> Array:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(fetch("onnx/model.onnx", MODEL_SHA256), options)
    pieces = fetch("vocab.txt", MINILM_SHA256["vocab.txt"]).decode().split("\n")
    tokenizer = WordPiece(pieces, lower_case=True)
    means = []
    for text in texts:
        ids = [piece for _, word in tokenizer.encode(text, _TOKENS) for piece in word]
        tokens = np.array([[tokenizer.first, *ids, tokenizer.last]], np.int64)
        feed = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        means.append(session.run(None, feed)[0][0].mean(axis=0))
    return unit_length(np.array(means))
