"""`apikin serve` and `apikin demo`, as processes."""

import signal
import subprocess
import sys

import grpc
import pytest

from apikin.address import Address
from apikin.connection import CHANNEL_OPTIONS
from apikin.v1 import recommender_pb2 as pb
from apikin.v1.recommender_pb2_grpc import RecommenderStub
from apikin_server.child import announce
from tests.daemons import run_apikin, running_daemon


def refusal(*options):
    done = run_apikin("serve", "--listen", "127.0.0.1:0", *options)
    assert (done.returncode, done.stdout) == (1, "")
    (line,) = done.stderr.splitlines()
    return line


def test_a_missing_or_damaged_index_is_one_line(sample_index, tmp_path):
    index = tmp_path / "index.lmdb"
    assert "index.lmdb" in refusal("--index", index)
    index.write_bytes(sample_index.read_bytes()[:20_000])
    assert "index.lmdb" in refusal("--index", index)


@pytest.mark.parametrize("option", ["--listen", "--http"])
def test_another_daemons_port_is_one_line(daemon, sample_index, option):
    line = refusal("--index", sample_index, option, daemon.address)
    assert all(part in line for part in (daemon.address, "in use", option))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_quietly(sample_index, number):
    with (
        running_daemon(sample_index, stderr=subprocess.PIPE) as daemon,
        grpc.insecure_channel(daemon.address, CHANNEL_OPTIONS) as channel,
    ):
        assert RecommenderStub(channel).Recommend(pb.RecommendRequest(ids=["geocoder"])).results
        daemon.process.send_signal(number)
        assert daemon.process.wait(10) == 0
        assert daemon.process.stderr.read() == ""


def test_the_ready_line_names_the_explorer(capsys):
    announce(Address("::", 1), Address("::", 2), tls=True)
    assert capsys.readouterr().out.endswith("HTTP on [::]:2, explorer at https://localhost:2/\n")


def test_addresses():
    assert Address.parse("8080") == Address.parse(":8080") == ("127.0.0.1", 8080)
    assert str(Address.parse("[::1]:0")) == "[::1]:0"
    for text in ("localhost", "127.0.0.1:65536", "127.0.0.1:-1", ""):
        with pytest.raises(ValueError, match="HOST:PORT"):
            Address.parse(text)


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("commands.serve", {"numpy", "lmdb"}),  # the supervisor
        ("supervisor.worker", {"aiohttp", "apikin_builder", "gensim", "scipy", "sklearn"}),
    ],
)
def test_imports_stay_light(module, unwanted):
    program = f"import sys, apikin_server.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert unwanted.isdisjoint(loaded)


def test_demo_shows_answers_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("COLUMNS", "200")  # a narrow table would wrap the ids
    done = run_apikin("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert all(part in done.stdout for part in ("--id", "--text", "--file", "p50"))
    assert all(part in done.stdout for part in ("apikin overlap", "GET /geocode", "http://"))
    assert done.stdout.count("3 results") == 5
    assert list(tmp_path.iterdir()) == []
