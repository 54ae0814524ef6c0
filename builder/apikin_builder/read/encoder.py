"""Gets the encoder's model. This is the only code in apikin that touches the network."""

import hashlib
import json
import logging
import os
import secrets
import threading
import urllib.request
from concurrent import futures
from contextlib import suppress
from dataclasses import replace
from http.client import HTTPException
from pathlib import Path
from typing import Any, NamedTuple
from urllib.error import HTTPError, URLError

import numpy as np

from apikin_core.catalog.syntax import decode
from apikin_core.errors import BuildError, DescriptionError
from apikin_core.store.layout import EncoderModel, Pooling
from apikin_core.text.encoder import Encoder

# sentence-transformers' all-MiniLM-L6-v2 (Apache-2.0), in Xenova's int8 export.
MINILM_PATH = "Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9"
MINILM_SHA256 = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
}
_HUB = "https://huggingface.co"
_MAX_DOWNLOAD_BYTES = 128 << 20
_ONNX_NAMES = ("model_quantized.onnx", "model.onnx")
_POOLINGS: dict[str, Pooling] = {
    "cls": "cls",
    "cls_token": "cls",
    "mean": "mean",
    "mean_tokens": "mean",
    "max": "max",
    "max_tokens": "max",
}
_UNRELATED = (
    "Refund a payment made by card",
    "Hourly rainfall for coastal towns",
    "Delete a branch of a repository",
    "Recipes with lentils and spinach",
    "Translate subtitles into Portuguese",
    "Scores of last season's football matches",
    "Reserve a hotel room near the airport",
    "Look up the side effects of a medicine",
)
_LEAST_BASELINE = 0.1  # so few sentences cannot tell less than this from 0
_MOST_BASELINE = 0.99  # cosines are divided by what it leaves of 1

_log = logging.getLogger(__name__)


class Patience(NamedTuple):
    """A download is given up after a spell of `seconds` that brings fewer than `least_bytes`."""

    seconds: float
    least_bytes: int


BRIEF = Patience(5, 500_000)
LONG = Patience(120, 100_000)


class DownloadError(BuildError):
    """Its message names no address, since clients can read an index's warnings."""


def hub_is_off() -> bool:
    return os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE")


def load_minilm(previous: EncoderModel | None = None, patience: Patience = LONG) -> EncoderModel:
    """From `previous` if that is MiniLM, or else from the cache, or else from the hub."""
    if previous and _is_minilm(previous):
        return _model(previous.onnx.tobytes(), previous.vocabulary.tobytes())
    onnx, vocabulary = (fetch(path, digest, patience) for path, digest in MINILM_SHA256.items())
    return _model(onnx, vocabulary)


def load_folder(folder: Path) -> EncoderModel:
    """From an ONNX model, its `vocab.txt`, and any settings of sentence-transformers."""
    paths = [place / name for place in (folder, folder / "onnx") for name in _ONNX_NAMES]
    try:
        onnx = next(filter(Path.is_file, [*paths, *sorted(folder.glob("*.onnx"))]), None)
        if onnx is None:
            raise BuildError(
                f"--encoder takes 'minilm', 'none' or a folder, and {folder} has no model.onnx"
            )
        vocabulary = decode((folder / "vocab.txt").read_bytes())
        lower_case = bool(_options(folder / "tokenizer_config.json").get("do_lower_case", True))
        pooling = _pooling(folder / "1_Pooling" / "config.json")
        model = _model(onnx.read_bytes(), vocabulary.encode(), lower_case, pooling)
    except (OSError, ValueError, TypeError, DescriptionError) as error:
        raise BuildError(f"cannot read the encoder in {folder}: {error}") from None
    try:
        encoder = Encoder(model)
        # The last word fails here, and not in a query, if the vocabulary is a larger model's.
        last_word = next(filter(str.isalpha, reversed(vocabulary.split())), "")
        encoder.query_vectors(["a trial", last_word])
        return model if _is_minilm(model) else replace(model, baseline=_baseline(encoder))
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise BuildError(
            f"{folder} is not a BERT-like ONNX model with a WordPiece vocabulary: {error}"
        ) from None


def _model(
    onnx: bytes, vocabulary: bytes, lower_case: bool = True, pooling: Pooling = "mean"
) -> EncoderModel:
    vocabulary = b"\n".join(vocabulary.splitlines())
    return EncoderModel(
        onnx=np.frombuffer(onnx, np.uint8),
        vocabulary=np.frombuffer(vocabulary, np.uint8),
        lower_case=lower_case,
        checksum=_digest(b"".join([onnx, vocabulary, bytes([lower_case]), pooling.encode()])),
        pooling=pooling,
    )


def _is_minilm(model: EncoderModel) -> bool:
    files = model.onnx.tobytes(), model.vocabulary.tobytes() + b"\n"
    same_files = list(map(_digest, files)) == list(MINILM_SHA256.values())
    return same_files and model.lower_case and model.pooling == "mean"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _options(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _pooling(path: Path) -> Pooling:
    options = _options(path) or {"pooling_mode": "mean"}
    named = options.get("pooling_mode") or [
        name.removeprefix("pooling_mode_")
        for name, chosen in options.items()
        if name.startswith("pooling_mode_") and chosen
    ]
    mode = " and ".join(named) if isinstance(named, list) else str(named)
    if mode.lower() not in _POOLINGS:
        raise BuildError(
            f"{path} asks for pooling by {mode or 'nothing'}: "
            "use a model that pools by one of cls, mean and max"
        )
    return _POOLINGS[mode.lower()]


def _baseline(encoder: Encoder) -> float:
    vectors = np.array([encoder.passage_vector(sentence) for sentence in _UNRELATED])
    mean = float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())
    return min(round(mean, 3), _MOST_BASELINE) if mean >= _LEAST_BASELINE else 0


def fetch(path: str, digest: str, patience: Patience = LONG) -> bytes:
    """One of MiniLM's files, from the user's cache or else from the hub."""
    with suppress(OSError, RuntimeError):  # RuntimeError: the user has no home folder
        if _digest(content := (_cache() / digest).read_bytes()) == digest:
            return content
    if hub_is_off():
        raise DownloadError("MiniLM is not in the cache, and HF_HUB_OFFLINE is set")
    hub = (os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/")
    _log.warning(
        "Downloading MiniLM's %s from %s (--encoder none builds without it)",
        path,
        hub.rpartition("@")[2],  # without any password
    )
    try:
        content = _download(f"{hub}/{MINILM_PATH}/{path}", patience)
    except (OSError, HTTPException, ValueError) as error:
        raise DownloadError(f"cannot download MiniLM's {path} ({_cause(error)})") from None
    if _digest(content) != digest:
        raise DownloadError(f"the download of MiniLM's {path} has the wrong checksum")
    try:
        _keep(content, _cache() / digest)
    except (OSError, RuntimeError) as error:
        _log.warning("The download is used, but not cached (%s): set XDG_CACHE_HOME", error)
    return content


def _cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "apikin")


def _keep(content: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    pending = path.with_suffix(f".{secrets.token_hex(4)}")
    try:
        pending.write_bytes(content)
        pending.replace(path)
    finally:
        pending.unlink(missing_ok=True)


def _download(url: str, patience: Patience) -> bytes:
    """On a thread that can be left behind: a socket's timeout bounds neither DNS nor a trickle."""
    content = bytearray()
    outcome: futures.Future[None] = futures.Future()
    abandoned = threading.Event()

    def receive() -> None:
        try:
            with urllib.request.build_opener().open(url, timeout=2 * patience.seconds) as reply:
                while not abandoned.is_set() and (chunk := reply.read1(1 << 16)):
                    content.extend(chunk)
                    if len(content) > _MAX_DOWNLOAD_BYTES:
                        break
        except Exception as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    threading.Thread(target=receive, daemon=True).start()
    try:
        received = 0
        while not futures.wait([outcome], patience.seconds).done:
            if len(content) - received < patience.least_bytes:
                silence = f"no answer from the hub in {patience.seconds:g} s"
                raise TimeoutError("the hub is too slow" if content else silence)
            received = len(content)
    finally:
        abandoned.set()
    outcome.result()
    return bytes(content)


def _cause(error: object) -> str:
    if isinstance(error, HTTPError):
        return f"HTTP status {error.code}"
    if isinstance(error, URLError):
        return _cause(error.reason)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return "an invalid HF_ENDPOINT, or a reply that is not HTTP"
