"""When kernels are compiled, and by which process."""

import os
import subprocess
import sys
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest

from apikin_core.engine import Engine
from apikin_core.errors import ApikinError
from apikin_core.query import Query
from apikin_core.warming import DRAFT

PROGRAM = """
from apikin_core.search import row_sets
row_sets.no_rows(9)
print(sum(row_sets.no_rows.stats.cache_misses.values()))
"""


@pytest.fixture
def start(tmp_path):
    """Starts a process whose home not even root can write to."""
    names = os.environ.keys() - {"NUMBA_CACHE_DIR", "XDG_CACHE_HOME"}
    env = {name: os.environ[name] for name in names} | {"HOME": os.devnull, "TMPDIR": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return lambda: subprocess.Popen([sys.executable, "-c", PROGRAM], env=env, text=True, **pipes)


def test_one_of_two_processes_compiles_and_says_so_without_a_home(start):
    compiles, notices = zip(*(each.communicate() for each in (start(), start())), strict=True)
    assert sorted(compiles) == ["0\n", "1\n"]
    assert "".join(notices).count("Compiling") == 1


def test_a_folder_that_others_can_write_is_not_used(start, tmp_path):
    folder = tmp_path / f"apikin-kernels-{os.getuid()}"
    folder.mkdir()
    folder.chmod(0o777)
    compiles, notice = start().communicate()
    assert compiles == "1\n"
    assert "set NUMBA_CACHE_DIR" in notice
    assert not list(folder.iterdir())


def test_no_query_needs_a_kernel_that_the_warm_up_left_out(sample_index):
    """In a new process, where no other test has loaded kernels."""
    program = f"from {__name__} import late_kernels; print(late_kernels({str(sample_index)!r}))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def loaded_kernels():
    modules = [module for name, module in sys.modules.items() if name.startswith("apikin_core")]
    return {
        f"{name}{signature}"
        for module in modules
        for name, value in vars(module).items()
        for signature in getattr(value, "signatures", ())
    }


def late_kernels(index):
    engine = Engine.open(Path(index))
    engine.warm_up()
    warm = loaded_kernels()
    assert warm
    for level, collection in engine.index.collections.items():
        first, second = collection.card(0).id, collection.card(1).id
        asked = [{"text": "refund a card payment"}, {"text": collection.card(0).name}]
        asked += [{"ids": [first]}, {"ids": [first, second]}, {"file": DRAFT}]
        asked += [
            {"profile": {each.name: each.values.take(range(len(each.values))[1:3])}}
            for each in collection.attributes.values()
        ]
        options = [{}, {"explain": True, "limit": 30}, {"diversity": 0.5}, {"collapse": False}]
        options += [{"exclude": [second]}, {"unlike": [second]}]
        for strategy, query, more in product(engine.strategies, asked, options):
            with suppress(ApikinError):
                engine.recommend(Query(level=level, strategy=strategy, **query, **more))
    return sorted(each[:200] for each in loaded_kernels() - warm)


def test_a_cut_cache_is_compiled_again(start, tmp_path):
    start().communicate()
    for index in tmp_path.rglob("*.nbi"):
        index.write_bytes(b"")
    assert [start().communicate()[0] for _ in range(2)] == ["1\n", "0\n"]
