"""Which sources each owner has, and in what state."""

import asyncio
import hashlib
import secrets
import time
from collections.abc import AsyncIterator, Callable, Iterable

from nats.aio.client import Client

from moot_contracts.sources import CATALOG, Change, IngestJob, Shelf, SourceRecord
from moot_runtime.log.stream import Stream
from moot_runtime.log.topology import SOURCES

Step = Callable[[SourceRecord, Change], SourceRecord]


def source_id(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:24]


class Catalog:
    def __init__(self, connection: Client) -> None:
        self._js = connection.jetstream()
        self._stream = Stream(connection, SOURCES)

    async def version(self, owner: str) -> int:
        """0 if the owner never had a source. It rises once a change can be seen by search or the graph."""
        return (await self.shelf(owner))[0]

    async def shelf(self, owner: str) -> tuple[int, Shelf | None]:
        """With its version."""
        stored = await self._stream.last(f"{CATALOG}.{owner}.shelf")
        return (stored.sequence, Shelf.model_validate_json(stored.data)) if stored else (0, None)

    async def announce(self, owner: str, changed: Iterable[str] = ()) -> Shelf:
        """Raises the version, after those sources have changed."""
        changed = list(changed)
        while True:
            version, before = await self.shelf(owner)
            document = await self._any_document(owner, before.document if before else None, changed)
            shelf = Shelf(id=before.id if before else secrets.token_hex(12), document=document)
            data = shelf.model_dump_json().encode()
            if await self._stream.put(f"{CATALOG}.{owner}.shelf", data, after=version):
                return shelf

    async def ticket(self, owner: str) -> int:
        """Higher than any given before."""
        return (await self._js.publish(f"{CATALOG}.{owner}.ticket")).seq

    async def get(self, owner: str, id: str) -> SourceRecord:
        """A blank record if there is none."""
        return (await self._read(owner, id))[1]

    async def update_all(self, job: IngestJob, step: Step) -> list[SourceRecord]:
        """Takes that step on the record of each of the job's sources, again if somebody else writes first."""
        return await asyncio.gather(*(self._update(job.owner, change, step) for change in job.changes))

    async def since(self, owner: str, sequence: int = 0) -> AsyncIterator[tuple[int, SourceRecord]]:
        """The records written after that sequence, oldest first, those of removed sources included."""
        async for stored in self._stream.scan(f"{CATALOG}.{owner}.source.*", sequence + 1):
            yield stored.sequence, SourceRecord.model_validate_json(stored.data)

    async def _update(self, owner: str, change: Change, step: Step) -> SourceRecord:
        while True:
            sequence, before = await self._read(owner, source_id(change.name))
            if (after := step(before, change)) == before:
                return before
            after = after.model_copy(update={"updated_at": time.time()})
            data = after.model_dump_json(exclude_defaults=True).encode()
            if await self._stream.put(f"{CATALOG}.{owner}.source.{after.id}", data, after=sequence):
                return after

    async def _read(self, owner: str, id: str) -> tuple[int, SourceRecord]:
        if stored := await self._stream.last(f"{CATALOG}.{owner}.source.{id}"):
            return stored.sequence, SourceRecord.model_validate_json(stored.data)
        return 0, SourceRecord(id=id)

    async def _any_document(self, owner: str, last: str | None, changed: list[str]) -> str | None:
        for id in filter(None, [last, *changed]):
            if (held := (await self.get(owner, id)).held) and held.passages:
                return id
        if last:  # otherwise there was none, and whoever adds one announces it
            async for _, record in self.since(owner):
                if record.held and record.held.passages:
                    return record.id
        return None
