"""The queue of changes to sources. A change is accepted once its job is stored, and is then carried out."""

import time
from collections.abc import Sequence
from functools import partial

from nats.aio.client import Client

from moot_contracts.sources import JOBS, UPLOADS, Change, IngestJob, Lane
from moot_contracts.values import Value
from moot_runtime.calls import Endpoint
from moot_runtime.log import topology
from moot_runtime.log.stream import Stream
from moot_runtime.observing import telemetry
from moot_runtime.sources import records
from moot_runtime.sources.blobs import Blobs
from moot_runtime.sources.catalog import Catalog

PING = Endpoint("ingest", "ping", Value, Value)

_ORPHANED_AFTER = 3600


def lane(job: IngestJob) -> Lane:
    return "remove" if job.action == "remove" else "slow" if job.action == "mend" or job.extract else "read"


class Jobs:
    def __init__(self, connection: Client) -> None:
        self._js = connection.jetstream()
        self._catalog = Catalog(connection)
        self._stream = Stream(connection, topology.JOBS)
        self._uploads = Blobs(connection, topology.UPLOADS, UPLOADS)

    async def add(self, owner: str, files: Sequence[tuple[Change, bytes]], *, extract: bool) -> IngestJob:
        ticket, changes = await self._catalog.ticket(owner), tuple(change for change, _ in files)
        job = IngestJob(owner=owner, action="add", ticket=ticket, changes=changes, extract=extract)
        await self._uploads.put(_upload(job), b"".join(data for _, data in files))
        return await self._submit(job)

    async def remove(self, owner: str, changes: Sequence[Change]) -> IngestJob:
        ticket = await self._catalog.ticket(owner)
        return await self._submit(
            IngestJob(owner=owner, action="remove", ticket=ticket, changes=tuple(changes))
        )

    async def mend(self, owner: str) -> None:
        """An owner has one such job at a time."""
        await self._submit(IngestJob(owner=owner, action="mend"))

    async def is_done(self, job: IngestJob) -> bool:
        return await self._stream.last(_subject(job)) is None

    async def files(self, job: IngestJob) -> list[bytes] | None:
        """None once the job has been done."""
        if (upload := await self._uploads.get(_upload(job))) is None:
            return None
        files, start = [], 0
        for change in job.changes:
            files.append(upload[start : start + change.size])
            start += change.size
        return files

    async def erase_files(self, job: IngestJob) -> None:
        await self._uploads.erase(_upload(job))

    async def erase_orphans(self) -> None:
        """Uploads whose gateway died before it had stored their job."""
        if not (await self._js.stream_info(topology.JOBS)).state.messages:
            await self._uploads.erase_older(time.time() - _ORPHANED_AFTER)

    async def stored_bytes(self) -> int:
        return sum([(await self._js.stream_info(s)).state.bytes for s in (topology.UPLOADS, topology.TEXTS)])

    async def _submit(self, job: IngestJob) -> IngestJob:
        await self._stream.put(_subject(job), job.model_dump_json().encode(), telemetry.headers())
        # Only so that listings show it at once: the job does as much when its turn comes.
        await self._catalog.update_all(job, partial(records.asked, ticket=job.ticket))
        return job


def _subject(job: IngestJob) -> str:
    return f"{JOBS}.{lane(job)}.{job.owner}.{job.ticket}"


def _upload(job: IngestJob) -> str:
    return f"{job.owner}.{job.ticket}"
