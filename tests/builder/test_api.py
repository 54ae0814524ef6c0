"""Building from Python: the options, and the programs that may call it."""

import os
import signal
import subprocess
import sys
from dataclasses import fields

import pytest
from click.testing import CliRunner

from apikin_builder.api import build
from apikin_builder.commands.build import build as command
from apikin_builder.options import settings_from
from apikin_builder.settings import Settings
from apikin_core.engine import Engine
from apikin_core.errors import BuildError
from tests.indexes import write_records

# It has no main guard. The first lines make a small catalogue go to worker processes.
SCRIPT = """
import gc, multiprocessing, os, signal, threading, joblib, threadpoolctl
from apikin_builder import api
from apikin_builder.parallel import pool
from apikin_builder.read import catalogue
joblib.cpu_count, pool.BREAK_EVEN_SECONDS, catalogue.BATCH_BYTES = lambda: 2, 0, 5_000

def state():
    blas = {p["filepath"]: p["num_threads"] for p in threadpoolctl.threadpool_info()}
    return gc.get_threshold(), gc.isenabled(), signal.pthread_sigmask(signal.SIG_BLOCK, []), blas

print("started")
*before, blas = state()
CALL
*after, blas_after = state()
assert before == after and blas.items() <= blas_after.items()
assert os.times().children_user > 0 and not multiprocessing.active_children()
"""
DIRECT = 'api.build((), "index", sample=True, encoder="none")'
IN_THREAD = f"thread = threading.Thread(target=lambda: {DIRECT}); thread.start(); thread.join()"

BUSY = """
import joblib, signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
from apikin_builder.parallel.stages import no_progress, running_stages
joblib.cpu_count = lambda: 2
try:
    with running_stages(no_progress) as stages:
        stages.expect(60)
        for _ in stages.run(time.sleep, [0, 600, 600, 600]):
            print("busy", flush=True)
except KeyboardInterrupt:
    pass
"""


def test_options_are_keywords(tmp_path):
    first = write_records(tmp_path / "a.jsonl", [{"id": "pay", "price": 1}])
    second = write_records(tmp_path / "b.jsonl", [{"id": "ship", "price": 2}])
    index = tmp_path / "index"
    build([str(first), second], str(index), kinds={"price": "categorical"}, topics=3, usage=None)
    engine = Engine.open(index)
    assert engine.list().total_size == 2
    assert engine.index.settings["topics"] == "3"
    assert engine.index.collections["service"].attributes["price"].kind == "categorical"
    build(tmp_path, index, exclude="a.*", kind="price=numeric")
    assert [item.id for item in Engine.open(index).list().items] == ["ship"]


def test_every_setting_is_an_option():
    assert settings_from({f.name: f.default for f in fields(Settings)}) == Settings()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topic": 3}, "no build option 'topic'.*topics"),
        ({"topics": 1}, "topics must be a whole number from 2 to 512, not 1"),
        ({"minsup": 2.5}, "minsup must be a whole number of at least 1"),
        ({"seed": True}, "seed must be a whole number"),
        ({"topic_model": "nmf"}, "'ctm' or 'lda'"),
        ({"kinds": {"price": "money"}}, "KIND is numeric, categorical, semantic"),
        ({"exclude": [1]}, "exclude must be a string"),
        ({"taxonomy": 3}, "taxonomy must be a path"),
        ({"skip_invalid": "no"}, "True or False"),
        ({"sample": True}, "or else --sample"),
    ],
)
def test_a_bad_option_is_named(tmp_path, options, message):
    with pytest.raises(BuildError, match=message):
        build(tmp_path, tmp_path / "index", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [[], ["--sample", "--kind", "price"]])
def test_the_command_reports_the_same_mistakes_as_usage_errors(tmp_path, arguments):
    result = CliRunner().invoke(command, [*arguments, "--index", str(tmp_path / "index")])
    assert result.exit_code == 2


@pytest.mark.parametrize(
    ("source", "call"), [("script.py", DIRECT), ("-", IN_THREAD)], ids=["script", "thread"]
)
def test_any_program_can_build_with_workers_and_is_left_as_it_was(tmp_path, source, call):
    script = SCRIPT.replace("CALL", call)
    (tmp_path / "script.py").write_text(script)
    result = subprocess.run(
        [sys.executable, source], input=script, cwd=tmp_path, capture_output=True, text=True
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "started\n", "")
    assert Engine.open(tmp_path / "index").list().total_size


@pytest.mark.parametrize("stop", ["interrupt", "kill"])
def test_workers_end_with_their_parent(stop):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", BUSY], start_new_session=True, **pipes) as parent:
        assert parent.stdout.readline() == b"busy\n"
        if stop == "kill":
            parent.kill()
        else:
            os.killpg(parent.pid, signal.SIGINT)  # as a terminal does
        _, errors = parent.communicate(timeout=120)  # returns once no worker holds the pipes
    assert stop == "kill" or errors == b""
