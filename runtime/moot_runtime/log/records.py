"""The run log's stream, with large bodies kept in the object store and passed by reference."""

import asyncio
import base64
import json
import secrets
from collections.abc import Mapping

import nats.errors
from nats.aio.client import Client
from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from moot_contracts import subjects
from moot_runtime.errors import Unreadable
from moot_runtime.log.stream import Record, Stream
from moot_runtime.log.topology import BODIES, BODIES_STREAM, RUNS

_BODY_HEADER = "Moot-Body"
_LARGEST_INLINE = 256 * 1024
_READ_SECONDS = 10


class Bodies:
    def __init__(self, connection: Client) -> None:
        self._stream = Stream(connection, BODIES_STREAM)
        self._store = ObjectStore(BODIES, BODIES_STREAM, connection.jetstream())

    async def put(self, run_id: str, data: bytes) -> str:
        """Each body has a name of its own: two writers of one name would leave chunks that nothing finds."""
        name = f"{run_id}.{secrets.token_hex(8)}"
        await self._store.put(name, data)
        return name

    async def get(self, name: str) -> bytes:
        try:
            # nats-py would wait for ever for chunks that are deleted while it reads.
            async with asyncio.timeout(_READ_SECONDS):
                return (await self._store.get(name)).data or b""
        except NotFoundError:
            raise Unreadable(f"The stored body {name} is gone.") from None
        except TimeoutError:
            raise nats.errors.TimeoutError from None

    async def delete(self, name: str, *, overwrite: bool) -> None:
        """Not the object store's own delete, which overwrites nothing and leaves a marker behind."""
        encoded = base64.urlsafe_b64encode(name.encode()).decode()
        if meta := await self._stream.last(f"$O.{BODIES}.M.{encoded}"):
            chunks = f"$O.{BODIES}.C.{json.loads(meta.data)['nuid']}"
            async for chunk in self._stream.scan(chunks, 1):
                await self._stream.delete(chunk, overwrite=overwrite)
            await self._stream.delete(meta, overwrite=overwrite)


class Records(Stream):
    def __init__(self, connection: Client) -> None:
        super().__init__(connection, RUNS)
        self.bodies = Bodies(connection)

    async def put(
        self, subject: str, data: bytes, headers: Mapping[str, str] | None = None, *, after: int = 0
    ) -> int | None:
        if len(data) <= _LARGEST_INLINE:
            return await super().put(subject, data, headers, after=after)
        body = await self.bodies.put(subjects.locate(subject)[0], data)
        sequence = await super().put(subject, b"", {**(headers or {}), _BODY_HEADER: body}, after=after)
        if sequence is None:
            winner = await self.last(subject)
            if winner is None or winner.headers.get(_BODY_HEADER) != body:
                await self.bodies.delete(body, overwrite=True)
        return sequence

    async def content(self, record: Record) -> bytes:
        body = record.headers.get(_BODY_HEADER)
        return await self.bodies.get(body) if body else record.data

    async def delete(self, record: Record, *, overwrite: bool) -> None:
        if body := record.headers.get(_BODY_HEADER):
            await self.bodies.delete(body, overwrite=overwrite)
        await super().delete(record, overwrite=overwrite)
