"""One JetStream stream: conditional writes, and reads from its leader."""

import asyncio
from base64 import b64decode
from collections.abc import AsyncIterator, Mapping
from typing import Any, NamedTuple

import nats.errors
from nats.aio.client import Client
from nats.js import api
from nats.js.errors import APIError, NoStreamResponseError, NotFoundError
from pydantic_core import to_json

from moot_runtime.log.requests import request

_EXPECTED = api.Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value
_STORED_ALREADY = 10071
_RIVAL_IN_FLIGHT = 10164
_DELETED_ALREADY = (10043, 10057)
_PAUSES = (0.02, 0.1, 0.5, 1, 2)
_NO_LEADER = (nats.errors.TimeoutError, NoStreamResponseError)


class Record(NamedTuple):
    subject: str
    sequence: int
    data: bytes
    headers: Mapping[str, str]


class Stream:
    def __init__(self, connection: Client, name: str) -> None:
        self._connection = connection
        self._name = name

    async def put(
        self, subject: str, data: bytes, headers: Mapping[str, str] | None = None, *, after: int = 0
    ) -> int | None:
        """Stores the data if the subject's last sequence is `after`; by default, if it has none.

        Returns the new sequence, or None if somebody else got there first. Being conditional, a write
        whose reply was lost can be repeated without storing it twice.
        """
        sent = {**(headers or {}), _EXPECTED: str(after)}
        pauses = iter(_PAUSES)
        while True:
            try:
                return int((await request(self._connection, subject, data, sent))["seq"])
            except (APIError, *_NO_LEADER) as error:
                code = getattr(error, "err_code", None)
                if code == _STORED_ALREADY:
                    return None
                passing = code == _RIVAL_IN_FLIGHT or isinstance(error, _NO_LEADER)
                if not passing or (pause := next(pauses, None)) is None:
                    raise
                await asyncio.sleep(pause)

    async def last(self, subject: str) -> Record | None:
        return await self._get(last_by_subj=subject)

    async def at(self, sequence: int) -> Record | None:
        return await self._get(seq=sequence)

    async def scan(self, pattern: str, start: int) -> AsyncIterator[Record]:
        """A wildcard read costs time in proportion to the stream: keep it off the path of a run."""
        while record := await self._get(next_by_subj=pattern, seq=start):
            yield record
            start = record.sequence + 1

    async def delete(self, record: Record, *, overwrite: bool) -> None:
        try:
            await self._ask("DELETE", seq=record.sequence, no_erase=not overwrite)
        except APIError as error:
            if error.err_code not in _DELETED_ALREADY or await self.at(record.sequence):
                raise

    async def _get(self, **query: Any) -> Record | None:
        # Never a direct get: a follower may not have a result yet, and the join would be missed.
        try:
            raw = (await self._ask("GET", **query))["message"]
        except NotFoundError:
            return None
        lines = b64decode(raw.get("hdrs", "")).decode().split("\r\n")[1:]
        headers = {name: value.strip() for name, _, value in (line.partition(":") for line in lines if line)}
        return Record(raw["subject"], raw["seq"], b64decode(raw.get("data", "")), headers)

    async def _ask(self, verb: str, **query: Any) -> dict[str, Any]:
        return await request(self._connection, f"$JS.API.STREAM.MSG.{verb}.{self._name}", to_json(query))
