"""What was read from each file: the one copy of its passages and facts, from which the rest is derived."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from nats.aio.client import Client

from moot_contracts.sources import TEXTS, TextPart
from moot_runtime.log import topology
from moot_runtime.sources.blobs import Blobs

PART = 16
"""Passages stored together. Part of the stored format."""


class Key(NamedTuple):
    """One revision of one source."""

    source: str
    ticket: int


class Text(NamedTuple):
    title: str
    passages: Sequence[tuple[int | None, str]]
    """Each with its page."""


class Texts:
    def __init__(self, connection: Client) -> None:
        self._blobs = Blobs(connection, topology.TEXTS, TEXTS)

    async def put(self, owner: str, key: Key, text: Text) -> None:
        for start in range(0, len(text.passages), PART):
            part = TextPart(title=text.title, passages=tuple(text.passages[start : start + PART]))
            await self._blobs.put(_name(owner, key, start // PART), part.model_dump_json().encode())

    async def part(self, owner: str, key: Key, number: int) -> TextPart | None:
        data = await self._blobs.get(_name(owner, key, number))
        return TextPart.model_validate_json(data) if data else None

    async def get(self, owner: str, key: Key) -> Text:
        """As much of it as is stored."""
        parts: list[TextPart] = []
        while part := await self.part(owner, key, len(parts)):
            parts.append(part)
            if len(part.passages) < PART:
                break
        return Text(parts[0].title if parts else "", [each for part in parts for each in part.passages])

    async def several(self, owner: str, keys: Sequence[Key]) -> list[Text]:
        return await asyncio.gather(*(self.get(owner, key) for key in keys))

    async def put_facts(self, owner: str, key: Key, data: bytes) -> None:
        await self._blobs.put(_name(owner, key, "facts"), data)

    async def facts(self, owner: str, key: Key) -> bytes | None:
        return await self._blobs.get(_name(owner, key, "facts"))

    async def erase(self, owner: str, key: Key, passages: int) -> None:
        await self._blobs.erase(_name(owner, key, "facts"))
        for start in reversed(range(0, passages, PART)):
            await self._blobs.erase(_name(owner, key, start // PART))


def _name(owner: str, key: Key, part: int | str) -> str:
    return f"{owner}.{key.source}.{key.ticket}.{part}"
