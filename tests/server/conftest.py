import grpc
import pytest

from apikin.connection import CHANNEL_OPTIONS
from apikin.v1.recommender_pb2_grpc import RecommenderStub
from apikin_core.engine import Engine


@pytest.fixture(scope="module")
def channel(daemon):
    with grpc.insecure_channel(daemon.address, CHANNEL_OPTIONS) as opened:
        yield opened


@pytest.fixture(scope="module")
def stub(channel):
    return RecommenderStub(channel)


@pytest.fixture(scope="module")
def engine(sample_index, tmp_path_factory):
    # A copy, because one process may not open the same file twice.
    copy = tmp_path_factory.mktemp("engine") / "index.lmdb"
    copy.write_bytes(sample_index.read_bytes())
    return Engine.open(copy)
