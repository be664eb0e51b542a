import pytest
from hypothesis import settings

from tests.support.deployment import Deployment
from tests.support.model_server import ModelServer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture
async def moot(tmp_path, model):
    deployment = Deployment(tmp_path, model)
    yield deployment
    await deployment.aclose()
