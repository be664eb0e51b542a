"""Where research looks: the web's engines in their order, and the owner's documents."""

import asyncio
from collections.abc import Callable, Sequence

from moot_contracts.values import Source
from moot_runtime.errors import MootError
from moot_runtime.library.access import Library
from moot_services.research.record import Found, Query, Record
from moot_services.research.web.access import Web
from moot_services.research.web.engines import Engine, Hit

DOCUMENTS = "documents"
_PER_QUERY = 6


class Places:
    def __init__(self, web: Web, library: Library, readable_by: Callable[[str], Sequence[str]]) -> None:
        self._readable_by = readable_by
        self.web = web
        self._library = library

    async def has_documents(self, owner: str) -> bool:
        return not all([await self._library.is_empty(each) for each in self._readable_by(owner)])

    async def in_documents(self, owner: str, queries: Sequence[str], limit: int) -> list[Found]:
        libraries = [await self._library.search(each, queries, limit) for each in self._readable_by(owner)]
        return [
            Found(
                Source(kind="document", title=p.title, file=p.file, page=p.page, text=p.text),
                q,
                DOCUMENTS,
                rank,
            )
            for found in libraries
            for q, passages in zip(queries, found, strict=True)
            for rank, p in enumerate(passages)
        ]

    async def try_documents(
        self, owner: str, queries: Sequence[str], record: Record, limit: int = _PER_QUERY
    ) -> list[Found]:
        """A store that is down is noted in the record, so that what was found elsewhere still counts."""
        try:
            return await self.in_documents(owner, queries, limit)
        except MootError as error:
            record.search_failures[DOCUMENTS] = error.failure
            return []

    async def search(self, owner: str, queries: Sequence[Query], record: Record) -> list[Found]:
        """Each engine is tried when those before it gave nothing. The documents always are."""
        found: list[Found] = []
        public = [query.text for query in queries if not query.private]
        engines = self.web.engines if record.on_the_web and public else []
        for place, engine in enumerate(engines):
            record.used_fallback_search |= place > 0
            if engine.name not in record.search_failures and (found := await _ask(engine, public, record)):
                break
        if await self.has_documents(owner):
            record.used_fallback_search |= bool(engines) and not found
            found += await self.try_documents(owner, [query.text for query in queries], record)
        return found

    async def exhausted(self, owner: str, record: Record) -> bool:
        """Whether every place has failed, so that another round is pointless."""
        engines = {engine.name for engine in self.web.engines if record.on_the_web}
        return engines | ({DOCUMENTS} if await self.has_documents(owner) else set()) <= set(
            record.search_failures
        )


async def _ask(engine: Engine, queries: Sequence[str], record: Record) -> list[Found]:
    async def search(query: str) -> list[Hit]:
        try:
            return await engine.search(query, _PER_QUERY)
        except MootError as error:
            record.search_failures.setdefault(engine.name, error.failure)
            return []

    # The first goes alone, so that an engine which has begun to block is not pressed further.
    answers = [await search(queries[0])]
    if engine.name not in record.search_failures:
        answers += await asyncio.gather(*map(search, queries[1:]))
    return [
        Found(Source(kind="web", title=hit.title, url=hit.url, text=hit.snippet), query, engine.name, rank)
        for query, hits in zip(queries, answers, strict=False)
        for rank, hit in enumerate(hits)
    ]
