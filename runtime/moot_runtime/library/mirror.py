"""Keeps this replica's keyword index of one shelf in step with the catalog."""

import asyncio
from pathlib import Path

from moot_contracts.sources import SourceRecord
from moot_runtime.library.keywords import Keywords, Progress
from moot_runtime.sources.catalog import Catalog
from moot_runtime.sources.texts import Key, Text, Texts

_RECORDS_AT_ONCE = 200
_PASSAGES_AT_ONCE = 2000


class Mirror:
    def __init__(self, catalog: Catalog, texts: Texts, owner: str, path: Path) -> None:
        self.keywords = Keywords(path)
        self._catalog = catalog
        self._texts = texts
        self._owner = owner
        self._lock = asyncio.Lock()

    async def catch_up(self, version: int) -> Progress:
        """What it has taken in stays, even if it is cancelled half way."""
        async with self._lock:
            while (progress := await asyncio.to_thread(self.keywords.progress)).version < version:
                page: list[tuple[int, SourceRecord]] = []
                passages = 0
                async for sequence, record in self._catalog.since(self._owner, progress.sequence):
                    page.append((sequence, record))
                    passages += record.held.passages if record.held else 0
                    if len(page) == _RECORDS_AT_ONCE or passages >= _PASSAGES_AT_ONCE:
                        await self._take_in(page, 0)
                        page, passages = [], 0
                await self._take_in(page, version)
            return progress

    async def _take_in(self, page: list[tuple[int, SourceRecord]], version: int) -> None:
        sizes = {Key(r.id, r.held.ticket): r.held.passages for _, r in page if r.held and r.held.passages}
        known = await asyncio.to_thread(self.keywords.names, sizes)
        new = [key for key in sizes if key not in known]
        read = zip(new, await self._texts.several(self._owner, new), strict=True)
        whole = {key: text for key, text in read if len(text.passages) == sizes[key]}
        changes = []
        for sequence, record in page:
            key = Key(record.id, record.held.ticket if record.held else 0)
            changes.append((sequence, record, whole.get(key) if key in sizes else Text("", ())))
        # A text that is not whole is being erased, so a later record is still to be read.
        await asyncio.to_thread(self.keywords.take_in, changes, version if len(whole) == len(new) else 0)
