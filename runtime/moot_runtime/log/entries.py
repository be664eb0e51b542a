"""The cache's entries: for the digest of a question, the run that answers it. They hold no text."""

from dataclasses import dataclass

from nats.aio.client import Client

from moot_contracts.state import CacheEntry
from moot_contracts.values import Run
from moot_runtime.log import topology
from moot_runtime.log.stream import Stream
from moot_runtime.settings import Settings


@dataclass(frozen=True)
class Holder:
    sequence: int
    entry: CacheEntry


class Entries:
    def __init__(self, connection: Client) -> None:
        self._js = connection.jetstream()
        self._stream = Stream(connection, topology.CACHE)

    async def declare(self, settings: Settings) -> None:
        await topology.declare_cache(self._js, settings.store, settings.cache)

    async def get(self, key: str) -> Holder | None:
        record = await self._stream.last(_subject(key))
        return Holder(record.sequence, CacheEntry.model_validate_json(record.data)) if record else None

    async def take(self, key: str, run: Run, before: Holder | None) -> bool:
        """False if the entry is no longer `before`: of runs that race for a question, one gets it."""
        data = CacheEntry(run=run.id, deadline=run.deadline).model_dump_json().encode()
        return bool(await self._stream.put(_subject(key), data, after=before.sequence if before else 0))

    async def remove(self, key: str, run_id: str) -> None:
        """Unless another run has taken it since."""
        record = await self._stream.last(_subject(key))
        if record and CacheEntry.model_validate_json(record.data).run == run_id:
            await self._stream.delete(record, overwrite=True)


def _subject(key: str) -> str:
    return f"{topology.CACHE_SUBJECT}.{key}"
