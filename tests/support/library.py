"""A deployment's sources as a user and the research service see them."""

from moot_runtime.embeddings import Embedder
from moot_runtime.library.access import Library
from moot_runtime.node import Resources


def resources(moot, embedder=None):
    """As a service started now would get them."""
    host = moot.host
    return Resources(
        moot.settings(), embedder or Embedder(), host.roster, dict, host.calls, host.models, host.connection
    )


def library(moot, embedder=None):
    opened = Library(resources(moot, embedder))
    moot._stack.push_async_callback(opened.aclose)
    return opened


async def upload(moot, files, headers=None, **params):
    """`files` maps names to text or bytes. Returns their outcomes."""
    parts = [("file", (name, content)) for name, content in files.items()]
    response = await moot.http.post("/v1/sources", files=parts, params=params, headers=headers)
    assert response.is_success, response.text
    return response.json()["data"]


async def listed(moot, headers=None):
    response = await moot.http.get("/v1/sources", params={"limit": 1000}, headers=headers)
    return {source["name"]: source for source in response.json()["data"]}
