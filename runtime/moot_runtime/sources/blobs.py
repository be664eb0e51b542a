"""Bytes of any size in a stream, under a name that always stands for the same content.

Not NATS's object store: that one needs a consumer for each read, and leaves chunks behind in a crash.
"""

import time

from nats.aio.client import Client

from moot_runtime.log.stream import Record, Stream

_CHUNK = 512 * 1024
"""A shorter chunk, which may be empty, is the last."""
_STORED_AT = "Moot-Stored-At"


class Blobs:
    def __init__(self, connection: Client, stream: str, prefix: str) -> None:
        self._stream = Stream(connection, stream)
        self._prefix = prefix

    async def put(self, name: str, data: bytes) -> None:
        """Keeps a whole blob of that name, and replaces one that a crash cut short."""
        if not await self._write(name, data) and await self.get(name) is None:
            await self.erase(name)
            await self._write(name, data)

    async def get(self, name: str) -> bytes | None:
        chunks = await self._chunks(name)
        return b"".join(chunk.data for chunk in chunks) if chunks and len(chunks[-1].data) < _CHUNK else None

    async def erase(self, name: str) -> None:
        """Overwrites it on disk, from the end, so that whatever a crash leaves can still be found."""
        for chunk in reversed(await self._chunks(name)):
            await self._stream.delete(chunk, overwrite=True)

    async def erase_older(self, moment: float) -> None:
        async for chunk in self._stream.scan(f"{self._prefix}.>", 1):
            if float(chunk.headers[_STORED_AT]) >= moment:
                return
            await self._stream.delete(chunk, overwrite=True)

    async def _write(self, name: str, data: bytes) -> bool:
        headers = {_STORED_AT: str(time.time())}
        for number, start in enumerate(range(0, len(data) + 1, _CHUNK)):
            subject = f"{self._prefix}.{name}.{number}"
            if not await self._stream.put(subject, data[start : start + _CHUNK], headers):
                return False
        return True

    async def _chunks(self, name: str) -> list[Record]:
        chunks: list[Record] = []
        while chunk := await self._stream.last(f"{self._prefix}.{name}.{len(chunks)}"):
            chunks.append(chunk)
            if len(chunk.data) < _CHUNK:
                break
        return chunks
