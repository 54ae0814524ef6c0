"""`apikin build --watch`, with the real builder in a thread."""

import queue
import threading

import pytest

from apikin_builder import watch as watching
from apikin_builder.build import run_build
from apikin_builder.settings import Settings
from apikin_core.engine import Engine
from apikin_core.errors import BuildError
from tests.builder.test_rebuild import spec


@pytest.mark.parametrize("skip_invalid", [False, True])
def test_the_last_good_index_outlives_an_unfinished_save(tmp_path, monkeypatch, skip_invalid):
    monkeypatch.setattr(watching, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(watching, "MISSING_SECONDS", 0.3)
    index, file = tmp_path / "index.lmdb", tmp_path / "a.json"
    file.write_text(spec("First"))
    (tmp_path / "b.json").write_text(spec("Other"))
    settings = Settings(encoder="none", skip_invalid=skip_invalid)
    events, stop = queue.Queue(), threading.Event()

    def names():
        services = Engine.open(index).index.collections["service"]
        return [card.name for card in services.cards_at(range(services.size))]

    def build(guard):
        inputs = run_build([tmp_path], index, settings, guard=guard).inputs
        events.put(names())
        return inputs

    arguments = [tmp_path], settings, build, events.put, stop
    thread = threading.Thread(target=watching.watch, args=arguments)
    thread.start()
    try:
        assert events.get(timeout=120) == ["First", "Other"]
        for unfinished in spec("Second")[:40], "":
            file.write_text(unfinished)
            assert isinstance(events.get(timeout=60), BuildError)
            assert names() == ["First", "Other"]
        file.write_text(spec("Second"))
        assert events.get(timeout=60) == ["Second", "Other"]

        monkeypatch.setattr(watching, "MISSING_SECONDS", 600)
        file.unlink()
        with pytest.raises(queue.Empty):
            events.get(timeout=0.3)
        monkeypatch.setattr(watching, "MISSING_SECONDS", 0)
        assert events.get(timeout=60) == ["Other"]
    finally:
        stop.set()
        thread.join()
