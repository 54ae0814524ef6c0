"""Gets the encoder's model. This is the only code in apikin that touches the network."""

import hashlib
import json
import os
import tempfile
import urllib.request
from http.client import HTTPException
from pathlib import Path

import numpy as np

from apikin_core.catalog.syntax import decode
from apikin_core.errors import BuildError, DescriptionError, NotBuiltError
from apikin_core.store.layout import EncoderModel
from apikin_core.text.encoder import Encoder

# sentence-transformers' all-MiniLM-L6-v2 (Apache-2.0), in Xenova's int8 export.
MINILM_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MINILM_URL = f"https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/{MINILM_REVISION}"
MINILM_SHA256 = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
}
_ONNX_NAMES = ("model_quantized.onnx", "model.onnx")
_TIMEOUT_SECONDS = 300


def load_model(name: str) -> EncoderModel:
    """`name` is "minilm", or a folder with an ONNX model and its `vocab.txt`."""
    if name == "minilm":
        onnx, vocabulary = (fetch(path, digest) for path, digest in MINILM_SHA256.items())
        lower_case = True
    else:
        onnx, vocabulary, lower_case = _read_folder(Path(name))
    vocabulary = b"\n".join(vocabulary.splitlines())
    model = EncoderModel(
        onnx=np.frombuffer(onnx, np.uint8),
        vocabulary=np.frombuffer(vocabulary, np.uint8),
        lower_case=lower_case,
        checksum=hashlib.sha256(b"".join([onnx, vocabulary, bytes([lower_case])])).hexdigest(),
    )
    try:
        # The last word fails here, and not in a query, if the vocabulary is a larger model's.
        last_word = next(filter(str.isalpha, reversed(vocabulary.decode().split())), "")
        Encoder(model).query_vectors(["a trial", last_word])
    except NotBuiltError:
        raise
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise BuildError(
            f"{name} is not a BERT-like ONNX model with a WordPiece vocabulary: {error}"
        ) from None
    return model


def fetch(path: str, digest: str) -> bytes:
    """One of MiniLM's files, from the user's cache or else from the hub."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "apikin", digest)
    try:
        if cache.exists() and hashlib.sha256(content := cache.read_bytes()).hexdigest() == digest:
            return content
        with urllib.request.urlopen(f"{MINILM_URL}/{path}", timeout=_TIMEOUT_SECONDS) as reply:
            content = bytes(reply.read())
        if hashlib.sha256(content).hexdigest() != digest:
            raise BuildError(f"the download of {path} has the wrong checksum: try again")
        cache.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=cache.parent, delete=False) as file:
            file.write(content)
        Path(file.name).replace(cache)
    except (OSError, HTTPException) as error:
        raise BuildError(
            f"cannot download {MINILM_URL}/{path} into {cache.parent} ({error}): "
            "copy the model into a folder and use --encoder DIR"
        ) from None
    return content


def _read_folder(folder: Path) -> tuple[bytes, bytes, bool]:
    paths = [place / name for place in (folder, folder / "onnx") for name in _ONNX_NAMES]
    onnx = next(filter(Path.is_file, [*paths, *sorted(folder.glob("*.onnx"))]), None)
    if onnx is None:
        raise BuildError(f"--encoder takes 'minilm' or a folder, and {folder} has no model.onnx")
    settings = folder / "tokenizer_config.json"
    try:
        options = dict(json.loads(settings.read_bytes())) if settings.exists() else {}
        lower_case = bool(options.get("do_lower_case", True))
        vocabulary = decode((folder / "vocab.txt").read_bytes()).encode()
        return onnx.read_bytes(), vocabulary, lower_case
    except (OSError, ValueError, TypeError, DescriptionError) as error:
        raise BuildError(f"cannot read the encoder in {folder}: {error}") from None
