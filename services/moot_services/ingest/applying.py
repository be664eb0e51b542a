"""Carries out a job: store the new revisions, point the records at them, announce it, erase the old ones.

Every step may be repeated, so a job that is cut short anywhere is simply done again.
"""

import asyncio
from functools import partial

from moot_contracts.sources import Change, IngestJob, Revision, SourceRecord
from moot_runtime.graph.opening import open_store
from moot_runtime.library.search import Searcher
from moot_runtime.node import Resources
from moot_runtime.sources import records
from moot_runtime.sources.catalog import Catalog, source_id
from moot_runtime.sources.jobs import Jobs
from moot_runtime.sources.texts import Key, Text, Texts
from moot_services.ingest.preparing import Preparer, stored_facts

_MENDED_AT_ONCE = 64


class Applier:
    def __init__(self, resources: Resources, searcher: Searcher) -> None:
        self._catalog = Catalog(resources.connection)
        self._jobs = Jobs(resources.connection)
        self._texts = Texts(resources.connection)
        self._preparer = Preparer(resources)
        self._graph = open_store(resources.settings)
        self._searcher = searcher
        self._vectors = searcher.vectors
        self._answers_searches = not resources.settings.chroma_url

    async def apply(self, job: IngestJob) -> None:
        owner, ticket = job.owner, job.ticket
        shelf = ((await self._catalog.shelf(owner))[1] or await self._catalog.announce(owner)).id
        if job.action == "mend":
            return await self._mend(owner, shelf)
        outcomes = await self._prepare(job, shelf) if job.action == "add" else {}
        decided = await self._catalog.update_all(
            job, lambda record, change: records.decided(record, change, ticket, outcomes.get(change))
        )
        for change, record in zip(job.changes, decided, strict=True):
            if record.graphed:
                await self._align_graph(owner, change.name, record)
        await self._catalog.announce(owner, (record.id for record in decided))
        await self._erase(owner, shelf, [Key(r.id, stale) for r in decided for stale in r.stale])
        if self._answers_searches:  # or the next question would wait for it
            await self._searcher.catch_up(owner)
        erased = {record.id: record.stale for record in decided}
        await self._catalog.update_all(
            job, lambda record, change: records.finished(record, change, ticket, erased[record.id])
        )
        return await self._jobs.erase_files(job)

    async def aclose(self) -> None:
        await self._preparer.aclose()
        await self._graph.aclose()

    async def _prepare(self, job: IngestJob, shelf: str) -> dict[Change, Revision | str]:
        outcomes: dict[Change, Revision | str] = dict.fromkeys(
            job.changes, "its upload was lost; add it again"
        )
        texts: dict[Key, Text] = {}
        for change, data in zip(job.changes, await self._jobs.files(job) or (), strict=False):
            record = await self._catalog.get(job.owner, source_id(change.name))
            if not records.is_decided(record, change, job.ticket):
                outcomes[change], text = await self._preparer.prepare(job, change, data)
                texts[Key(record.id, job.ticket)] = text
        await self._vectors.fill(shelf, texts)
        return outcomes

    async def _align_graph(self, owner: str, name: str, record: SourceRecord) -> None:
        """The graph cannot refuse a late writer, so whoever writes checks afterwards that it wasn't one."""
        while True:
            held = record.held
            if not (held and held.facts):
                await self._graph.remove(owner, name)
            elif lines := await self._texts.facts(owner, Key(record.id, held.ticket)):
                await self._graph.replace(owner, name, await asyncio.to_thread(stored_facts, lines))
            record = await self._catalog.get(owner, record.id)
            if record.held == held:
                return

    async def _erase(self, owner: str, shelf: str, keys: list[Key]) -> None:
        """Text goes last, as it came first, since only it tells how many vectors there may be."""
        texts = await self._texts.several(owner, keys)
        sizes = {key: len(text.passages) for key, text in zip(keys, texts, strict=True)}
        await self._vectors.erase(shelf, sizes)
        await asyncio.gather(*map(partial(self._texts.erase, owner), sizes, sizes.values(), strict=True))

    async def _mend(self, owner: str, shelf: str) -> None:
        held = [Key(r.id, r.held.ticket) async for _, r in self._catalog.since(owner) if r.held]
        for start in range(0, len(held), _MENDED_AT_ONCE):
            keys = held[start : start + _MENDED_AT_ONCE]
            texts = dict(zip(keys, await self._texts.several(owner, keys), strict=True))
            await self._vectors.fill(shelf, texts)
            for key, text in texts.items():
                now = (await self._catalog.get(owner, key.source)).held
                if not now or now.ticket != key.ticket:
                    await self._vectors.erase(shelf, {key: len(text.passages)})
        await self._vectors.drop_other_models(shelf)
        await self._catalog.announce(owner)
