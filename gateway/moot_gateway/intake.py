"""What the routes do with one owner's sources: check changes, queue them, and wait for their outcomes."""

import asyncio
import hashlib
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Literal, NamedTuple

from nats.js.errors import APIError
from pydantic import BaseModel

from moot_contracts.sources import Change, IngestJob, Kind, SourceRecord
from moot_contracts.values import Value
from moot_gateway.desk import Desk
from moot_runtime.errors import Refused, Unreachable
from moot_runtime.sources import records
from moot_runtime.sources.catalog import Catalog, source_id
from moot_runtime.sources.formats import UNSUPPORTED
from moot_runtime.sources.jobs import PING, Jobs

Result = Literal["added", "updated", "unchanged", "removed", "failed", "pending"]

_FILES_A_JOB = 64
_BYTES_A_JOB = 4 * 2**20
_LONGEST_POLL = 0.25
_OUT_OF_ROOM = (10002, 10023, 10047, 10077)
_NO_SERVICE = "no ingest service is running; the change is queued until one is"


class Source(BaseModel):
    id: str
    name: str
    origin: str
    status: records.Status
    error: str | None
    kind: Kind | None = None
    """This and the fields below describe the version that is searched, if there is one."""
    sha256: str | None = None
    bytes: int = 0
    passages: int = 0
    facts: int = 0
    facts_extracted: bool = False
    updated_at: float

    @classmethod
    def of(cls, record: SourceRecord) -> Source:
        status, held = records.status(record), record.held
        error = record.waiting if status == "pending" else record.error if status == "failed" else None
        fields = record.model_dump(include={"id", "name", "origin", "updated_at"})
        if held:
            fields |= held.model_dump(include={"kind", "passages", "facts"})
            fields |= {"sha256": held.digest, "bytes": held.size, "facts_extracted": held.extracted}
        return cls(status=status, error=error, **fields)


class Outcome(Source):
    outcome: Result


class Upload(NamedTuple):
    name: str
    origin: str
    format: str | None
    read: Callable[[], Awaitable[bytes]]


class Intake:
    def __init__(self, desk: Desk, owner: str) -> None:
        self._desk = desk
        self._owner = owner
        self._catalog = Catalog(desk.host.connection)
        self._jobs = Jobs(desk.host.connection)

    async def add(self, uploads: Sequence[Upload], *, extract: bool, wait: bool) -> list[Outcome]:
        before = await self._records([upload.name for upload in uploads])
        outcomes: dict[str, Outcome] = {}
        batches: list[list[tuple[Change, bytes]]] = []
        for upload, record in zip(uploads, before, strict=True):
            data = await upload.read()
            change = await asyncio.to_thread(_change, upload, data)
            if not upload.format or records.is_foreign(record, change):
                outcomes[change.name] = _refusal(record, change)
            elif _is_current(record, change, extract):
                outcomes[change.name] = _outcome(record, change, "unchanged")
            elif batches and not extract and _has_room(batches[-1], change):
                batches[-1].append((change, data))
            else:
                batches.append([(change, data)])
        jobs = await self._queue(batches, extract)
        held = {record.name for record in before if record.held}
        outcomes |= await self._outcomes(jobs, wait, lambda name: "updated" if name in held else "added")
        return [outcomes[upload.name] for upload in uploads]

    async def remove(self, sources: Sequence[SourceRecord], *, wait: bool) -> list[Outcome]:
        changes = [Change(name=record.name, origin=record.origin) for record in sources]
        starts = range(0, len(changes), _FILES_A_JOB)
        jobs = [await self._jobs.remove(self._owner, changes[n : n + _FILES_A_JOB]) for n in starts]
        return list((await self._outcomes(jobs, wait, lambda _: "removed")).values())

    async def _queue(self, batches: list[list[tuple[Change, bytes]]], extract: bool) -> list[IngestJob]:
        limit = self._desk.host.settings.sources.max_bytes
        size = sum(change.size for batch in batches for change, _ in batch)
        if batches and await self._jobs.stored_bytes() + size > limit:
            message = (
                f"The store of sources is full ({limit} bytes). Remove some, or raise sources.max_bytes."
            )
            raise Refused(507, "store_full", message)
        try:
            return [await self._jobs.add(self._owner, batch, extract=extract) for batch in batches]
        except APIError as error:
            if error.err_code not in _OUT_OF_ROOM:
                raise
            message = f"NATS has no room to store the files ({error.description}). Give it more disk."
            raise Refused(507, "store_full", message) from None

    async def _outcomes(
        self, jobs: list[IngestJob], wait: bool, success: Callable[[str], Result]
    ) -> dict[str, Outcome]:
        outcomes, reason = {}, None
        for job in jobs:
            if wait and not reason:
                reason = await self._wait(job)
            after = await self._records([change.name for change in job.changes])
            for change, record in zip(job.changes, after, strict=True):
                if records.is_foreign(record, change):
                    outcome = _refusal(record, change)
                elif record.failed == job.ticket:
                    outcome = _outcome(record, change, "failed", record.error)
                elif record.finished < job.ticket:
                    outcome = _outcome(record, change, "pending", reason)
                else:
                    outcome = _outcome(record, change, success(change.name))
                outcomes[change.name] = outcome
        return outcomes

    async def _wait(self, job: IngestJob) -> str | None:
        """Until the job is done, or else returns why it is not about to be."""
        pause, heard, checked = 0.005, time.monotonic(), time.monotonic()
        while not await self._jobs.is_done(job):
            if self._desk.closing:
                return "the gateway is stopping; the change is queued"
            if time.monotonic() - checked > 1:
                checked = time.monotonic()
                if waiting := (await self._records([job.changes[0].name]))[0].waiting:
                    return waiting
                try:
                    await self._desk.host.calls.call(PING, Value(), 5)
                    heard = time.monotonic()
                except Unreachable:
                    if checked - heard > self._desk.host.settings.delivery.ack_wait:
                        return _NO_SERVICE
            await asyncio.sleep(pause := min(pause * 1.2, _LONGEST_POLL))
        return None

    async def _records(self, names: list[str]) -> list[SourceRecord]:
        return await asyncio.gather(*(self._catalog.get(self._owner, source_id(name)) for name in names))


def _change(upload: Upload, data: bytes) -> Change:
    digest = hashlib.sha256(data).hexdigest()
    return Change(
        name=upload.name, origin=upload.origin, format=upload.format or "", digest=digest, size=len(data)
    )


def _is_current(record: SourceRecord, change: Change, extract: bool) -> bool:
    held = record.held
    if not held or held.digest != change.digest or records.status(record) != "ready":
        return False
    return not extract or held.extracted or held.kind == "facts"


def _has_room(batch: list[tuple[Change, bytes]], change: Change) -> bool:
    return len(batch) < _FILES_A_JOB and sum(c.size for c, _ in batch) + change.size <= _BYTES_A_JOB


def _outcome(record: SourceRecord, change: Change, outcome: Result, error: str | None = None) -> Outcome:
    source = Source.of(record)
    return Outcome(
        **source.model_dump() | {"name": change.name, "error": error or source.error}, outcome=outcome
    )


def _refusal(record: SourceRecord, change: Change) -> Outcome:
    error = UNSUPPORTED
    if records.is_foreign(record, change):
        error = f"that name belongs to {record.origin or 'an earlier upload'}; remove it, or use another name"
    return _outcome(SourceRecord(id=record.id, origin=change.origin, failed=1), change, "failed", error)
