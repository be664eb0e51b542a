"""Finds passages by vectors and by keywords, and ranks them by both."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from moot_runtime.errors import Unreachable
from moot_runtime.library.access import Found, Search
from moot_runtime.library.keywords import Keywords, Progress
from moot_runtime.library.mirror import Mirror
from moot_runtime.library.passage import Passage
from moot_runtime.library.vectors import Place, Vectors, embedded_text
from moot_runtime.node import Resources
from moot_runtime.sources.catalog import Catalog
from moot_runtime.sources.jobs import Jobs
from moot_runtime.sources.texts import PART, Texts

if TYPE_CHECKING:
    from numpy.typing import NDArray

_KEYWORD_WEIGHT = 0.7
"""Beside a cosine's 1. Scores are added rather than ranks, so that one decisive term can decide."""
_SPARE = 15
"""Candidates of each kind beyond those that are wanted."""
_MOST_NEIGHBOURS = 5000
_ATTEMPTS = 5


class Searcher:
    def __init__(self, resources: Resources) -> None:
        self.vectors = Vectors(resources.settings, resources.embedder)
        self._embedder = resources.embedder
        self._folder = resources.settings.data_dir / "keywords"
        self._catalog = Catalog(resources.connection)
        self._texts = Texts(resources.connection)
        self._jobs = Jobs(resources.connection)
        self._mirrors: dict[str, Mirror] = {}
        self._counted: set[str] = set()

    async def search(self, search: Search) -> Found:
        """Each document is searched as it was at one moment: an update never hides it or mixes it."""
        shelf, before = await self.catch_up(search.owner)
        for attempt in range(1, _ATTEMPTS + 1):
            lists, whole = await self._search(search, shelf, before.passages)
            shelf, after = await self.catch_up(search.owner)
            # A revision is erased only after the version has risen, so this notices any that went meanwhile.
            if after.retired == before.retired or attempt == _ATTEMPTS:
                break
            before = after
        if not whole and after.retired == before.retired:
            await self._jobs.mend(search.owner)
        return Found(lists=lists)

    async def catch_up(self, owner: str) -> tuple[str, Progress]:
        version, shelf = await self._catalog.shelf(owner)
        if shelf is None:
            raise Unreachable("The catalog of sources is gone.")
        if shelf.id not in self._mirrors:
            path = self._folder / f"v1-{shelf.id}.sqlite"
            self._mirrors[shelf.id] = Mirror(self._catalog, self._texts, owner, path)
        return shelf.id, await self._mirrors[shelf.id].catch_up(version)

    async def aclose(self) -> None:
        await self.vectors.aclose()
        for mirror in self._mirrors.values():
            await asyncio.to_thread(mirror.keywords.close)

    async def _search(self, search: Search, shelf: str, stored: int) -> tuple[list[list[Passage]], bool]:
        """Also says whether every passage seems to have its vector."""
        keywords, count = self._mirrors[shelf].keywords, search.limit + _SPARE
        queries, matches = await asyncio.gather(
            self._embedder.embed(search.queries),
            asyncio.to_thread(lambda: [keywords.search(query, count) for query in search.queries]),
        )
        cosines = await self._nearest(shelf, keywords, queries, count)
        whole = True
        if shelf not in self._counted or any(len(near) < min(search.limit, stored) for near in cosines):
            whole = await self.vectors.count(shelf) >= stored
            self._counted.add(shelf)
        others = {
            place for near, found in zip(cosines, matches, strict=True) for place in found.keys() - near
        }
        vectors = await self.vectors.get(shelf, others)
        # Until they are mended, as after a change of embedding model, keywords still find these.
        if bare := await self._read(search.owner, keywords, others - vectors.keys()):
            embedded = await self._embedder.embed([embedded_text(p.title, p.text) for p in bare.values()])
            vectors |= dict(zip(bare, embedded, strict=True))
        for query, near, found in zip(queries, cosines, matches, strict=True):
            near |= {p: float(vectors[p] @ query) for p in found if p not in near and p in vectors}
        ranked = [_fused(near, found)[: search.limit] for near, found in zip(cosines, matches, strict=True)]
        passages = await self._read(search.owner, keywords, {place for best in ranked for place in best})
        lists = [
            [passages[p].model_copy(update={"similarity": near[p]}) for p in best if p in passages]
            for best, near in zip(ranked, cosines, strict=True)
        ]
        return lists, whole and not bare

    async def _nearest(
        self, shelf: str, keywords: Keywords, queries: NDArray[Any], wanted: int
    ) -> list[dict[Place, float]]:
        """Chroma also holds revisions that are on their way in or out, which must not crowd out the rest."""
        count = wanted
        while True:
            found = await self.vectors.nearest(shelf, queries, count)
            current = await asyncio.to_thread(keywords.names, [place.key for near in found for place in near])
            kept = [
                {place: cosine for place, cosine in near.items() if place.key in current} for near in found
            ]
            if count >= _MOST_NEIGHBOURS or len(found[0]) < count or min(map(len, kept)) >= wanted - _SPARE:
                return kept
            count *= 4

    async def _read(self, owner: str, keywords: Keywords, places: set[Place]) -> dict[Place, Passage]:
        if not places:
            return {}
        names = await asyncio.to_thread(keywords.names, [place.key for place in places])
        wanted = list({(key, position // PART) for key, position in places if key in names})
        read = await asyncio.gather(*(self._texts.part(owner, key, number) for key, number in wanted))
        parts, passages = dict(zip(wanted, read, strict=True)), {}
        for place in places:
            if part := parts.get((place.key, place.position // PART)):
                page, text = part.passages[place.position % PART]
                passages[place] = Passage(
                    file=names[place.key],
                    title=part.title,
                    page=page,
                    position=place.position,
                    text=text,
                    similarity=0,
                )
        return passages


def _fused(cosines: dict[Place, float], matches: dict[Place, float]) -> Sequence[Place]:
    return sorted(cosines, key=lambda place: -cosines[place] - _KEYWORD_WEIGHT * matches.get(place, 0))
