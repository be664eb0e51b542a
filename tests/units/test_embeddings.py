"""The embedder remembers texts, which must change nothing but the time."""

import numpy as np

from moot_runtime import embeddings
from moot_runtime.embeddings import Embedder

TEXTS = ["A much longer text about harbours, ferries and the tides between them", "Bells", "Towers", "Bells"]


async def test_a_text_is_embedded_once_and_in_its_place(monkeypatch):
    embedder, read = Embedder(), []
    alone = np.concatenate([embedder._embed([text]) for text in TEXTS])
    embed = embedder._embed
    monkeypatch.setattr(embedder, "_embed", lambda texts: read.extend(texts) or embed(texts))
    monkeypatch.setattr(embeddings, "_REMEMBERED", 3)
    assert np.allclose(await embedder.embed(TEXTS), alone, atol=1e-5)
    assert np.allclose(await embedder.embed(TEXTS[::-1]), alone[::-1], atol=1e-5)
    assert sorted(read) == sorted(set(TEXTS))
    await embedder.embed(["One", "Two", "Three", "Four"])
    await embedder.embed(["Bells"])
    assert read.count("Bells") == 2
