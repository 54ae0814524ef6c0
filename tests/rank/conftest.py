import pytest

from apikin_core.rank.engine import Engine


@pytest.fixture(scope="session")
def engine(sample_index):
    return Engine.open(sample_index)
