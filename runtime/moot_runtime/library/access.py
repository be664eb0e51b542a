"""The library as other services use it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from moot_contracts.values import Token, Value
from moot_runtime.calls import Endpoint
from moot_runtime.library.passage import Passage
from moot_runtime.node import Resources
from moot_runtime.sources.catalog import Catalog

if TYPE_CHECKING:
    from moot_runtime.library.search import Searcher

_MOST_PASSAGES = 100
"""For a query, and in one reply, which must fit a NATS message."""
_QUERY_LENGTH = 2000
_SECONDS = 120


class Search(Value):
    owner: Token
    queries: tuple[str, ...]
    limit: int


class Found(Value):
    lists: list[list[Passage]]


SEARCH = Endpoint("ingest", "search", Search, Found)


class Library:
    """Searches a Chroma server itself. Chroma on disk is held by the ingest service, which is asked."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._catalog = Catalog(resources.connection)
        self._searcher: Searcher | None = None

    async def search(self, owner: str, queries: Sequence[str], limit: int) -> list[list[Passage]]:
        """A list for each query, best first, of at most 100. Raises a MootError if a store is down."""
        if limit < 1 or await self.is_empty(owner):
            return [[] for _ in queries]
        limit = min(limit, _MOST_PASSAGES)
        lists: list[list[Passage]] = []
        while asked := queries[len(lists) : len(lists) + _MOST_PASSAGES // limit]:
            cut = tuple(query[:_QUERY_LENGTH] for query in asked)
            lists += (await self._search(Search(owner=owner, queries=cut, limit=limit))).lists
        return lists

    async def is_empty(self, owner: str) -> bool:
        _, shelf = await self._catalog.shelf(owner)
        return not (shelf and shelf.document)

    async def aclose(self) -> None:
        if self._searcher:
            await self._searcher.aclose()

    async def _search(self, search: Search) -> Found:
        if not self._resources.settings.chroma_url:
            return await self._resources.calls.call(SEARCH, search, _SECONDS)
        from moot_runtime.library.search import Searcher

        self._searcher = self._searcher or Searcher(self._resources)
        return await self._searcher.search(search)
