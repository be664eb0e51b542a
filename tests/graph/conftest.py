import secrets

import pytest
from pydantic import SecretStr

from moot_runtime.graph.opening import open_store
from moot_runtime.settings import Settings
from moot_runtime.settings.graph import GraphSettings
from tests.sources.conftest import embedder, one_embedder  # noqa: F401
from tests.support.bolt import bolt_server


@pytest.fixture(scope="session")
def bolt_url(tmp_path_factory):
    with bolt_server(tmp_path_factory.mktemp("bolt")) as url:
        yield url


@pytest.fixture
def owner():
    """A new one for each test, since the Bolt server is shared."""
    return f"test-{secrets.token_hex(6)}"


@pytest.fixture(params=["sqlite", "bolt"])
def settings(request, tmp_path):
    url = request.getfixturevalue("bolt_url") if request.param == "bolt" else None
    return Settings.model_construct(data_dir=tmp_path).model_copy(update=_patient(url))


@pytest.fixture
async def store(settings, owner):
    opened = open_store(settings)
    yield opened
    for source in {fact.source async for fact in opened.export(owner)}:
        await opened.remove(owner, source)
    await opened.aclose()


def _patient(url):
    return {"neo4j_url": url and SecretStr(url), "graph": GraphSettings(timeout=60)}
