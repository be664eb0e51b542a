"""Reads a file of any kind. Parsers run in processes that can be killed, with caps on time and memory."""

import asyncio
import json

from moot_runtime.reading.formats import SUFFIXES, Document, Page, UnreadableFile
from moot_runtime.reading.text import read_markdown, read_text
from moot_runtime.system.killable import Processes

_PLAIN = {"text": read_text, "markdown": read_markdown}


class Reader:
    def __init__(self, *, seconds: float = 120, web_seconds: float = 20, memory_mb: int = 2048) -> None:
        self._seconds = seconds
        self._web_seconds = web_seconds
        self.processes = Processes(("moot_runtime.reading.worker", str(memory_mb)), 2)

    async def read(
        self, data: bytes, kind: str, *, web: bool = False, charset: str | None = None
    ) -> Document:
        """`web` drops a page's menus and footers. Pages without text are left out."""
        if kind not in SUFFIXES.values():
            raise UnreadableFile(f"Moot does not read files of the kind {kind!r}")
        if not data:
            raise UnreadableFile("it is empty")
        if kind in _PLAIN:
            return await asyncio.to_thread(_PLAIN[kind], data, charset)
        seconds = self._web_seconds if web else self._seconds
        header = json.dumps([len(data), kind, web, charset]).encode() + b"\n"
        async with self.processes.borrow() as process:
            try:
                reply = json.loads(await process.ask(header, data, seconds=seconds))
            except TimeoutError:
                raise UnreadableFile(f"reading it took too long (over {seconds:g} s)") from None
            except EOFError:
                raise UnreadableFile("it is corrupt, or reading it needs too much memory") from None
            if "spent" in reply:
                process.restart()
        if "unreadable" in reply:
            raise UnreadableFile(reply["unreadable"])
        return Document(reply["title"], tuple(Page(**page) for page in reply["pages"]))

    async def aclose(self) -> None:
        await self.processes.aclose()
