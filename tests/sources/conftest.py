import pytest

from moot_runtime.embeddings import Embedder
from tests.support.chroma import ChromaServer


@pytest.fixture(scope="session")
def chroma_server(tmp_path_factory):
    """Shared, since each catalog has collections of its own."""
    with ChromaServer(tmp_path_factory.mktemp("chroma")) as server:
        yield server


@pytest.fixture(params=["on disk", "served"])
def either_chroma(request, moot):
    if request.param == "served":
        moot.env["MOOT_CHROMA_URL"] = request.getfixturevalue("chroma_server").url


@pytest.fixture(scope="session")
def embedder():
    return Embedder()


@pytest.fixture(autouse=True)
def one_embedder(embedder, monkeypatch):
    """Loading the model is most of the time that a service takes to start."""
    monkeypatch.setattr("moot.hosting.Embedder", lambda: embedder)
    monkeypatch.setattr("tests.support.library.Embedder", lambda: embedder)
