"""Bytes in a stream: conditional writes, reads from the leader, and large bodies by reference."""

import asyncio
import base64
import contextlib
import hashlib
import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Any

import nats.errors
from nats.aio.client import Client
from nats.js import api
from nats.js.errors import APIError, NoStreamResponseError, NotFoundError
from nats.js.object_store import ObjectStore

from moot_contracts import subjects
from moot_runtime.errors import Unreadable
from moot_runtime.log.topology import BODIES, BODIES_STREAM

BODY_HEADER = "Moot-Body"

_LARGEST_INLINE = 256 * 1024
_STORED_ALREADY = 10071
_RIVAL_IN_FLIGHT = 10164
_DELETED_ALREADY = (10043, 10057)
_PAUSES = (0.02, 0.1, 0.5, 1, 2)
_NO_LEADER = (nats.errors.TimeoutError, NoStreamResponseError)


@dataclass(frozen=True)
class Record:
    subject: str
    sequence: int
    data: bytes
    headers: Mapping[str, str]


class Bodies:
    """The object store. A body is named by its run and its content, so storing it twice is harmless."""

    def __init__(self, connection: Client) -> None:
        self._js = connection.jetstream()
        self._store = ObjectStore(BODIES, BODIES_STREAM, self._js)

    async def put(self, run_id: str, data: bytes) -> str:
        name = f"{run_id}.{hashlib.sha256(data).hexdigest()[:32]}"
        try:
            await self._store.get_info(name)
        except NotFoundError:
            await self._store.put(name, data)
        return name

    async def get(self, name: str) -> bytes:
        try:
            return (await self._store.get(name)).data or b""
        except NotFoundError:
            raise Unreadable(f"The stored body {name} is gone.") from None

    async def delete(self, name: str) -> None:
        with contextlib.suppress(NotFoundError):
            await self._store.delete(name)
        # Deleting leaves a marker, whose name holds a digest of the content.
        marker = base64.urlsafe_b64encode(name.encode()).decode()
        await self._js.purge_stream(BODIES_STREAM, subject=f"$O.{BODIES}.M.{marker}")


class Records:
    def __init__(self, connection: Client, stream: str) -> None:
        self.bodies = Bodies(connection)
        self._connection = connection
        self._js = connection.jetstream()
        self._stream = stream

    async def put(
        self, subject: str, data: bytes, headers: Mapping[str, str] | None = None, *, after: int = 0
    ) -> int | None:
        """Stores the data if the subject's last sequence is `after`; by default, if it has none.

        Returns the new sequence, or None if somebody else got there first.
        """
        sent = {**(headers or {}), api.Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(after)}
        if len(data) > _LARGEST_INLINE:
            sent[BODY_HEADER], data = await self.bodies.put(subjects.locate(subject)[0], data), b""
        sequence = await self._publish(subject, data, sent)
        if sequence is None and (body := sent.get(BODY_HEADER)):
            winner = await self.last(subject)
            if winner is None or winner.headers.get(BODY_HEADER) != body:
                await self.bodies.delete(body)
        return sequence

    async def last(self, subject: str) -> Record | None:
        return await self._get(subject=subject)

    async def at(self, sequence: int) -> Record | None:
        return await self._get(seq=sequence)

    async def scan(self, pattern: str, start: int) -> AsyncIterator[Record]:
        """A wildcard read costs time in proportion to the stream: keep it off the path of a run."""
        while record := await self._get(subject=pattern, seq=start, next=True):
            yield record
            start = record.sequence + 1

    async def content(self, record: Record) -> bytes:
        body = record.headers.get(BODY_HEADER)
        return await self.bodies.get(body) if body else record.data

    async def delete(self, record: Record, *, overwrite: bool) -> None:
        if body := record.headers.get(BODY_HEADER):
            await self.bodies.delete(body)
        request = json.dumps({"seq": record.sequence, "no_erase": not overwrite}).encode()
        reply = await self._connection.request(f"$JS.API.STREAM.MSG.DELETE.{self._stream}", request, 5)
        error = json.loads(reply.data).get("error")
        if error and not (error.get("err_code") in _DELETED_ALREADY and not await self.at(record.sequence)):
            raise APIError(**error)

    async def _publish(self, subject: str, data: bytes, headers: dict[str, str]) -> int | None:
        """The write is conditional, so repeating one whose reply was lost cannot store it twice."""
        pauses = iter(_PAUSES)
        while True:
            try:
                return (await self._js.publish(subject, data, headers=headers)).seq
            except (APIError, *_NO_LEADER) as error:
                code = getattr(error, "err_code", None)
                if code == _STORED_ALREADY:
                    return None
                passing = code == _RIVAL_IN_FLIGHT or isinstance(error, _NO_LEADER)
                if not passing or (pause := next(pauses, None)) is None:
                    raise
                await asyncio.sleep(pause)

    async def _get(self, **query: Any) -> Record | None:
        # Never a direct get: a follower may not have a result yet, and the join would be missed.
        try:
            raw = await self._js.get_msg(self._stream, **query)
        except NotFoundError:
            return None
        return Record(raw.subject or "", raw.seq or 0, raw.data or b"", raw.headers or {})
