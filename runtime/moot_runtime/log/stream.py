"""One JetStream stream: conditional writes, and reads from its leader."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Any

import nats.errors
from nats.aio.client import Client
from nats.js import api
from nats.js.errors import APIError, NoStreamResponseError, NotFoundError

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


class Stream:
    def __init__(self, connection: Client, name: str) -> None:
        self._connection = connection
        self._js = connection.jetstream()
        self._name = name

    async def put(
        self, subject: str, data: bytes, headers: Mapping[str, str] | None = None, *, after: int = 0
    ) -> int | None:
        """Stores the data if the subject's last sequence is `after`; by default, if it has none.

        Returns the new sequence, or None if somebody else got there first. Being conditional, a write
        whose reply was lost can be repeated without storing it twice.
        """
        sent = {**(headers or {}), api.Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(after)}
        pauses = iter(_PAUSES)
        while True:
            try:
                return (await self._js.publish(subject, data, headers=sent)).seq
            except (APIError, *_NO_LEADER) as error:
                code = getattr(error, "err_code", None)
                if code == _STORED_ALREADY:
                    return None
                passing = code == _RIVAL_IN_FLIGHT or isinstance(error, _NO_LEADER)
                if not passing or (pause := next(pauses, None)) is None:
                    raise
                await asyncio.sleep(pause)

    async def last(self, subject: str) -> Record | None:
        return await self._get(subject=subject)

    async def at(self, sequence: int) -> Record | None:
        return await self._get(seq=sequence)

    async def scan(self, pattern: str, start: int) -> AsyncIterator[Record]:
        """A wildcard read costs time in proportion to the stream: keep it off the path of a run."""
        while record := await self._get(subject=pattern, seq=start, next=True):
            yield record
            start = record.sequence + 1

    async def delete(self, record: Record, *, overwrite: bool) -> None:
        request = json.dumps({"seq": record.sequence, "no_erase": not overwrite}).encode()
        reply = await self._connection.request(f"$JS.API.STREAM.MSG.DELETE.{self._name}", request, 5)
        error = json.loads(reply.data).get("error")
        if error and not (error.get("err_code") in _DELETED_ALREADY and not await self.at(record.sequence)):
            raise APIError(**error)

    async def _get(self, **query: Any) -> Record | None:
        # Never a direct get: a follower may not have a result yet, and the join would be missed.
        try:
            raw = await self._js.get_msg(self._name, **query)
        except NotFoundError:
            return None
        return Record(raw.subject or "", raw.seq or 0, raw.data or b"", raw.headers or {})
