import pytest

from moot_runtime.embeddings import Embedder
from tests.support.chroma import ChromaServer


@pytest.fixture(scope="session")
def shared_embedder():
    return Embedder()


@pytest.fixture(autouse=True)
def prepared(moot, model, shared_embedder, monkeypatch):
    """Each expert's answer is numbered, so that a fresh one shows. A busy machine is not a slow Chroma."""
    monkeypatch.setattr("moot.hosting.Embedder", lambda: shared_embedder)
    model.script["expert"] = lambda call: f"Answer {len(model.of('expert'))}."
    moot.config["cache"] = {"timeout": 30}
    monkeypatch.setattr("moot_services.cache.vectors._SERVER_SECONDS", 30)


@pytest.fixture
def served(moot, tmp_path):
    with ChromaServer(tmp_path / "chroma") as server:
        moot.env["MOOT_CHROMA_URL"] = server.url
        yield server


@pytest.fixture(params=["on disk", "served"])
def either_chroma(request):
    if request.param == "served":
        request.getfixturevalue("served")
