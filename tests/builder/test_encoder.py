"""`--encoder`, with a tiny model and a download server of the test's own."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from click.testing import CliRunner

from apikin_builder.commands.build import build
from apikin_builder.read import encoder as encoder_files
from apikin_builder.read.encoder import load_model
from apikin_core.engine import Engine
from apikin_core.errors import BuildError
from apikin_core.text.encoder import Encoder
from apikin_core.text.wordpiece import WordPiece
from tests.encoders import SYNONYMS, write_encoder
from tests.indexes import ask, engine_of, write_records
from tests.rank.generated import file_of

RECORDS = [
    {"id": "wheels", "description": "Rent a car"},
    {"id": "motors", "description": "Automobile hire"},
    {"id": "skies", "description": "Weather forecast"},
    {"id": "wire", "description": "Send money"},
    {"id": "blank"},
]


@pytest.fixture
def folder(tmp_path):
    return write_encoder(tmp_path / "encoder")


def test_synonyms_are_found_by_a_model_that_travels_in_the_index(tmp_path, folder):
    catalogue, index = write_records(tmp_path / "records.jsonl", RECORDS), tmp_path / "index"
    done = CliRunner().invoke(build, [f"{catalogue}", f"--index={index}", f"--encoder={folder}"])
    assert done.exit_code == 0, done.output
    shutil.rmtree(folder)
    engine = Engine.open(index)
    answer = ask(engine, text="climate outlook", explain=True)
    assert (answer.ids, answer.explanations[0].signals) == (["skies"], {"meaning": 1})
    assert ask(engine, ids=["wheels"]).ids == ["motors"]
    assert ask(engine, file=file_of(id="new", description="Cash transfer")).ids == ["wire"]
    assert ask(engine, text="quokka").ids == ask(engine, ids=["blank"]).ids == []
    assert ask(engine, text="cash " * 3_000 + ". climate. outlook").ids[0] == "wire"
    assert ask(engine_of(tmp_path, RECORDS), text="climate outlook").ids == []


def test_a_rebuild_encodes_only_what_changed(tmp_path, folder, monkeypatch):
    def vectors(place, records):
        encoded.clear()
        engine = engine_of(place, records, encoder=str(folder))
        return engine.index.collections["service"].sentence_vectors.codes

    encoded, encode = [], Encoder.passage_vector
    monkeypatch.setattr(Encoder, "passage_vector", lambda s, t: encoded.append(t) or encode(s, t))
    first = vectors(tmp_path, RECORDS)
    assert len(encoded) == 5
    np.testing.assert_array_equal(vectors(tmp_path, RECORDS), first)
    assert encoded == []

    changed = [{"id": "atm", "description": "Cash"}, *RECORDS[1:]]
    reused = vectors(tmp_path, changed)
    assert len(encoded) == 1 and "Cash" in encoded[0]
    (tmp_path / "fresh").mkdir()
    np.testing.assert_array_equal(reused, vectors(tmp_path / "fresh", changed))

    write_encoder(folder, SYNONYMS[::-1])
    vectors(tmp_path, changed)
    assert len(encoded) == 5


def test_a_vocabulary_saved_on_windows_is_the_same_model(folder):
    clean, vocabulary = load_model(str(folder)), folder / "vocab.txt"
    vocabulary.write_bytes(b"\xef\xbb\xbf" + vocabulary.read_bytes().replace(b"\n", b"\r\n"))
    assert load_model(str(folder)).checksum == clean.checksum


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.onnx", None, "no model.onnx"),
        ("model.onnx", "not a model", "not a BERT-like"),
        ("vocab.txt", None, "vocab.txt"),
        ("vocab.txt", "car\n", "not a BERT-like"),
        ("vocab.txt", "[UNK]\n[CLS]\n[SEP]\n" + "x\n" * 99, "not a BERT-like"),
        ("tokenizer_config.json", "{", "cannot read"),
    ],
    ids=["no model", "broken", "no vocabulary", "no markers", "another's vocabulary", "settings"],
)
def test_a_wrong_folder_says_what_is_wrong(folder, name, content, message):
    (folder / name).unlink(missing_ok=True)
    if content:
        (folder / name).write_text(content)
    with pytest.raises(BuildError, match=message):
        load_model(str(folder))


@pytest.fixture
def requests(tmp_path, folder, monkeypatch):
    """Serves `folder` in the hub's place. The value lists the paths that were asked for."""
    paths = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            paths.append(self.path)

    digests = {
        name: hashlib.sha256((folder / name).read_bytes()).hexdigest()
        for name in ("model.onnx", "vocab.txt")
    }
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        monkeypatch.setattr(encoder_files, "MINILM_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(encoder_files, "MINILM_SHA256", digests)
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield paths
        server.shutdown()


def test_the_model_is_downloaded_once_and_again_if_its_copy_is_damaged(tmp_path, folder, requests):
    expected = load_model(str(folder)).checksum
    assert load_model("minilm").checksum == load_model("minilm").checksum == expected
    assert requests == ["/model.onnx", "/vocab.txt"]
    for cached in (tmp_path / "cache" / "apikin").iterdir():
        cached.write_text("damaged")
    assert load_model("minilm").checksum == expected and len(requests) == 4


def test_a_download_with_the_wrong_checksum_is_refused_and_not_kept(tmp_path, folder, requests):
    write_encoder(folder, SYNONYMS[:2])
    with pytest.raises(BuildError, match="wrong checksum"):
        load_model("minilm")
    assert not list(tmp_path.glob("cache/apikin/*"))


def test_a_failed_download_suggests_a_folder(folder, requests):
    (folder / "model.onnx").unlink()
    with pytest.raises(BuildError, match=r"404.*--encoder DIR"):
        load_model("minilm")


def test_nothing_is_downloaded_without_the_option(tmp_path, requests):
    assert ask(engine_of(tmp_path, RECORDS), text="car").ids == ["wheels"]
    assert requests == []


PIECES = [
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "un",
    "una",
    "##ff",
    "##able",
    "##a",
    "cafe",
    "Café",
    ",",
    "天",
]


@pytest.mark.parametrize(
    ("text", "lower_case", "limit", "expected"),
    [
        ("Unaffable", True, 9, "una ##ff ##able"),
        ("CAFÉ,un", True, 9, "cafe , un"),
        ("Café café", False, 9, "Café [UNK]"),
        ("unx un_un", True, 9, "[UNK] un [UNK] un"),
        ("un天气", True, 9, "un 天 [UNK]"),
        ("un" + "a" * 99, True, 999, "[UNK]"),
        ("cafe unaffable un", True, 3, "cafe"),
        (" \n", True, 9, ""),
    ],
)
def test_wordpiece_takes_the_longest_piece_first(text, lower_case, limit, expected):
    words = WordPiece(PIECES, lower_case=lower_case).encode(text, limit)
    assert " ".join(PIECES[piece] for _, pieces in words for piece in pieces) == expected
