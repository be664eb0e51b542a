"""The questions' embeddings in Chroma. It holds no text, and nothing is answered on its word alone."""

import hashlib
from typing import TYPE_CHECKING, Any

from moot_contracts.values import Filing
from moot_runtime.chroma import Chroma
from moot_runtime.embeddings import Embedder
from moot_runtime.settings import Settings

if TYPE_CHECKING:
    from numpy.typing import NDArray

_PREFIX = "moot-cache-"
_CANDIDATES = 6
_SERVER_SECONDS = 3


class Vectors:
    def __init__(self, settings: Settings, embedder: Embedder) -> None:
        self._chroma = Chroma(settings, "cache", seconds=_SERVER_SECONDS)
        self._embedder = embedder
        self._size = settings.cache.max_entries
        model = hashlib.sha256(embedder.name.encode()).hexdigest()[:12]
        self.collection = f"{_PREFIX}v1-{model}-{self._size}"

    async def open(self) -> None:
        """Loads all that a search needs, and drops what another embedding model, size or format left."""
        await self.nearest("", "")
        for name in await self._chroma.names():
            if name.startswith(_PREFIX) and name != self.collection:
                await self._chroma.drop(name)

    async def nearest(self, scope: str, question: str) -> dict[str, float]:
        """Keys in that scope, with their cosines."""
        vector = in_scope(await self._embedder.embed([question]), scope)
        found = await self._call(
            "query", query_embeddings=vector, n_results=_CANDIDATES, include=["metadatas", "distances"]
        )
        pairs = zip(found["metadatas"][0], found["distances"][0], strict=True)
        return {about["key"]: 1 - distance for about, distance in pairs if about and about["scope"] == scope}

    async def add(self, sequence: int, run_id: str, filing: Filing, question: str) -> None:
        """The entry's sequence picks a place in a ring, so the collection is bounded with no sweeping."""
        vector = in_scope(await self._embedder.embed([question]), filing.scope)
        about = {"scope": filing.scope, "key": filing.key, "run": run_id}
        await self._call("upsert", ids=[str(sequence % self._size)], embeddings=vector, metadatas=[about])

    async def remove(self, run_id: str) -> None:
        await self._call("delete", where={"run": run_id})

    async def aclose(self) -> None:
        await self._chroma.aclose()

    async def _call(self, method: str, **arguments: Any) -> Any:
        return await self._chroma.use(self.collection, lambda it: getattr(it, method)(**arguments))


def in_scope(vectors: NDArray[Any], scope: str) -> NDArray[Any]:
    """Flips signs in a pattern of the scope's own. Cosines stay as they are within it, and vanish across.

    So other scopes cannot crowd out a candidate. A `where` filter would do the same, but Chroma lists all
    that pass it on every query.
    """
    import numpy as np

    bits = np.frombuffer(hashlib.shake_256(scope.encode()).digest(vectors.shape[1]), dtype=np.uint8) & 1
    return np.where(bits, -vectors, vectors)
