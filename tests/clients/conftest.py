import pytest

from tests.support.shared import fresh_model, shared


@pytest.fixture(scope="module")
async def moot(tmp_path_factory):
    async with shared(tmp_path_factory.mktemp("clients"), "math") as deployment:
        yield deployment


@pytest.fixture
def model(moot):
    return fresh_model(moot)


@pytest.fixture
def client(moot, model):
    return moot.client
