"""The passages' embeddings in Chroma: a collection for each shelf and embedding model, holding no text."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from moot_runtime.chroma import Chroma
from moot_runtime.embeddings import Embedder
from moot_runtime.settings import Settings
from moot_runtime.sources.texts import Key, Text

if TYPE_CHECKING:
    from numpy.typing import NDArray

_EMBEDDED_AT_ONCE = 64
"""Few, so that a process that is told to stop need not wait long, and loses little."""
_IDS_AT_ONCE = 2000


class Place(NamedTuple):
    """Names one passage."""

    key: Key
    position: int

    @property
    def id(self) -> str:
        return f"{self.key.source}.{self.key.ticket}.{self.position}"

    @classmethod
    def parse(cls, id: str) -> Place:
        source, ticket, position = id.split(".")
        return cls(Key(source, int(ticket)), int(position))


def embedded_text(title: str, passage: str) -> str:
    return f"{title}\n{passage}"


class Vectors:
    def __init__(self, settings: Settings, embedder: Embedder) -> None:
        self._chroma = Chroma(settings, "library")
        self._embedder = embedder

    async def fill(self, shelf: str, texts: Mapping[Key, Text]) -> None:
        """Embeds those passages that have no vector yet."""
        missing = {
            Place(key, position).id: embedded_text(text.title, passage)
            for key, text in texts.items()
            for position, (_, passage) in enumerate(text.passages)
        }
        for ids in _batches(list(missing), _IDS_AT_ONCE):
            for id in (await self._call(shelf, "get", ids=ids, include=[]))["ids"]:
                del missing[id]
        # A batch is padded to its longest text, so those of a length go together.
        for ids in _batches(sorted(missing, key=lambda id: len(missing[id])), _EMBEDDED_AT_ONCE):
            embeddings = await self._embedder.embed([missing[id] for id in ids])
            await self._call(shelf, "upsert", ids=ids, embeddings=embeddings)

    async def erase(self, shelf: str, passages: Mapping[Key, int]) -> None:
        every = [Place(key, position).id for key, count in passages.items() for position in range(count)]
        for ids in _batches(every, _IDS_AT_ONCE):
            await self._call(shelf, "delete", ids=ids)

    async def nearest(self, shelf: str, queries: NDArray[Any], count: int) -> list[dict[Place, float]]:
        """With their cosines."""
        found = await self._call(
            shelf, "query", query_embeddings=queries, n_results=count, include=["distances"]
        )
        return [
            {Place.parse(id): 1 - distance for id, distance in zip(ids, distances, strict=True)}
            for ids, distances in zip(found["ids"], found["distances"], strict=True)
        ]

    async def get(self, shelf: str, places: Iterable[Place]) -> dict[Place, NDArray[Any]]:
        if not (ids := [place.id for place in places]):
            return {}
        found = await self._call(shelf, "get", ids=ids, include=["embeddings"])
        return dict(zip(map(Place.parse, found["ids"]), found["embeddings"], strict=True))

    async def count(self, shelf: str) -> int:
        return int(await self._call(shelf, "count"))

    async def drop_other_models(self, shelf: str) -> None:
        for name in await self._chroma.names():
            if shelf in name and name != self._collection(shelf):
                await self._chroma.drop(name)

    async def aclose(self) -> None:
        await self._chroma.aclose()

    def _collection(self, shelf: str) -> str:
        return f"moot-library-v1-{shelf}-{hashlib.sha256(self._embedder.name.encode()).hexdigest()[:12]}"

    async def _call(self, shelf: str, method: str, **arguments: Any) -> Any:
        return await self._chroma.use(self._collection(shelf), lambda it: getattr(it, method)(**arguments))


def _batches(ids: Sequence[str], size: int) -> list[Sequence[str]]:
    return [ids[start : start + size] for start in range(0, len(ids), size)]
