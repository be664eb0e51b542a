"""The cache's nodes: one looks a question up, and one files a run that has ended."""

import contextlib
import time
from collections.abc import AsyncIterator
from typing import Any

from moot_contracts.messages import Asked, Ended, Missed
from moot_contracts.values import Filing
from moot_runtime.errors import Unreachable
from moot_runtime.log.entries import Entries
from moot_runtime.models.seam import query_of
from moot_runtime.node import Node, Resources, Service
from moot_runtime.sources.catalog import Catalog
from moot_runtime.step import Step
from moot_services.cache import kept, policy
from moot_services.cache.lookup import Inquiry, matches_by_meaning
from moot_services.cache.neighbours import Neighbours
from moot_services.cache.scope import Scopes, key_of
from moot_services.cache.vectors import Vectors

_LOOKUPS = 1024
"""Runs that wait for a twin cost next to nothing, and must not keep others out."""
_FILINGS = 16
_RETRIED_FOR = 600


class Cache:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._settings = resources.settings
        self._scopes = Scopes(resources.settings)
        self._catalog = Catalog(resources.connection)
        vectors = Vectors(resources.settings, resources.embedder)
        self.neighbours = Neighbours(vectors, resources.settings.cache.timeout)

    @contextlib.asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        await Entries(self._resources.connection).declare(self._settings)
        async with self.neighbours.lifespan():
            yield

    async def look_up(self, asked: Asked, step: Step) -> Ended | Missed:
        turns = await step.turns(asked.conversation)
        question = query_of(turns)
        if not asked.lookup or policy.wants_variety(question, asked.run.sampling):
            return Missed.of(asked)
        scope = self._scopes.of(asked, turns, await self._resources.roster.offers())
        owners = self._settings.readable_by(asked.run.owner)
        sources = sum([await self._catalog.version(owner) for owner in owners])
        filing = Filing(scope=scope, key=key_of(scope, question), sources=sources)
        inquiry = Inquiry(asked, asked.lookup, turns, filing, step, self._resources, self.neighbours)
        return await inquiry.outcome()

    async def file(self, ended: Ended, step: Step) -> None:
        """The same text finds the answer already. This lets other wordings find it, or frees its place."""
        run_id = ended.run.id
        missed = None if ended.erased else await step.log.get(Missed, run_id)
        if missed and missed.filing:
            # An error has the message delivered again, which must not go on for ever.
            forgiven = (Unreachable,) if time.time() - ended.at > _RETRIED_FOR else ()
            with self.neighbours.arriving(missed.filing), contextlib.suppress(*forgiven):
                await self._index(missed, missed.filing, ended, step)
        # Read after the write, so that an erasing that came between is not missed.
        if ended.erased or (missed and (now := await step.log.get(Ended, run_id)) and now.erased):
            await (await self.neighbours.usable()).remove(run_id)

    async def _index(self, missed: Missed, filing: Filing, ended: Ended, step: Step) -> None:
        run_id = ended.run.id
        found = await kept.read(step.log, ended, self._settings)
        if not found or policy.is_makeshift([entry.message for entry in await step.log.walk(run_id)]):
            await step.log.cache.remove(filing.key, run_id)
            return
        turns = await step.turns(missed.conversation)
        if found.rewordable and matches_by_meaning(turns):
            holder = await step.log.cache.get(filing.key)
            if holder and holder.entry.run == run_id:
                vectors = await self.neighbours.usable()
                await vectors.add(holder.sequence, run_id, filing, query_of(turns))


def _may_have_an_entry(ended: Ended) -> bool:
    return ended.run.mode != "direct" and not ended.match


def build(name: str, resources: Resources) -> Service:
    if not resources.settings.cache.enabled:
        return Service(name, [])
    cache = Cache(resources)
    nodes: list[Node[Any]] = [
        Node(Asked, cache.look_up, slots=_LOOKUPS, takes=lambda asked: asked.lookup is not None),
        Node(Ended, cache.file, slots=_FILINGS, takes=_may_have_an_entry, due=lambda _: 0),
    ]
    return Service(name, nodes, lifespan=cache.lifespan, warm=cache.neighbours.warm)
