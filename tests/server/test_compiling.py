"""The first run after an install, on one small kernel."""

import os
import subprocess
import sys

import pytest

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
