import pytest

from tests.daemons import build_index, running_daemon


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    """The path of the sample catalogue's index. Copy it before changing it."""
    return build_index(tmp_path_factory.mktemp("sample") / "sample.lmdb", "--sample")


@pytest.fixture(scope="session")
def daemon(sample_index):
    """A daemon that serves the sample. `.address` and `.http` are HOST:PORT."""
    with running_daemon(sample_index, "--http", "127.0.0.1:0") as running:
        yield running
