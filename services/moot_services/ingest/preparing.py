"""Turns a file into a stored revision, which nothing points to yet."""

import asyncio
import json
import logging
from pathlib import PurePosixPath

from moot_contracts.sources import Change, IngestJob, Revision
from moot_runtime.errors import MootError
from moot_runtime.graph.extraction import extract_facts
from moot_runtime.graph.facts import Fact
from moot_runtime.graph.files import json_line
from moot_runtime.graph.store import distinct
from moot_runtime.node import Resources
from moot_runtime.reading.formats import Document, UnreadableFile
from moot_runtime.reading.passages import passages
from moot_runtime.reading.reader import Reader
from moot_runtime.sources import tabular
from moot_runtime.sources.catalog import source_id
from moot_runtime.sources.formats import FACTS
from moot_runtime.sources.texts import Key, Text, Texts

logger = logging.getLogger(__name__)

_TITLE_LENGTH = 200
_ERROR_LENGTH = 1000
_MOST_PASSAGES = 100_000
_NO_TEXT = Text("", ())


class Preparer:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._texts = Texts(resources.connection)
        self._reader = Reader()

    async def prepare(self, job: IngestJob, change: Change, data: bytes) -> tuple[Revision | str, Text]:
        """A file that cannot be used gives the reason instead of a revision."""
        key = Key(source_id(change.name), job.ticket)
        facts = await self._texts.facts(job.owner, key) if job.extract else b""
        try:
            stated, document = await self._read(change, data)
            text = await asyncio.to_thread(_cut, document, change.name) if document else _NO_TEXT
            if stated or facts is None:
                facts = await asyncio.to_thread(_lines, stated or await self._extract(text), change.name)
        except Exception as error:
            if not isinstance(error, MootError):
                logger.exception("Reading source %s failed", key.source)
            reason = error if isinstance(error, MootError) else MootError.unexpected(error)
            return str(reason)[:_ERROR_LENGTH], _NO_TEXT
        await self._texts.put(job.owner, key, text)
        if facts:
            await self._texts.put_facts(job.owner, key, facts)
        revision = Revision(
            ticket=job.ticket,
            kind="document" if document else "facts",
            digest=change.digest,
            size=change.size,
            passages=len(text.passages),
            facts=facts.count(b"\n"),
            extracted=job.extract,
        )
        return revision, text

    async def aclose(self) -> None:
        await self._reader.aclose()

    async def _read(self, change: Change, data: bytes) -> tabular.Contents:
        if change.format == FACTS:
            return await asyncio.to_thread(tabular.read, data, change.name)
        return tabular.Contents([], await self._reader.read(data, change.format))

    async def _extract(self, text: Text) -> list[Fact]:
        model = self._resources.models.get(self._resources.settings.sources.model)
        return await extract_facts(model, [(passage, page) for page, passage in text.passages])


def stored_facts(lines: bytes) -> list[Fact]:
    return [Fact(**json.loads(line)) for line in lines.splitlines()]


def _lines(facts: list[Fact], name: str) -> bytes:
    return "".join(json_line(fact._replace(source=name)) for fact in distinct(facts)).encode()


def _cut(document: Document, name: str) -> Text:
    cut = [(page.number, _storable(passage)) for page in document.pages for passage in passages(page.text)]
    if not cut:
        raise UnreadableFile("it has no text")
    if len(cut) > _MOST_PASSAGES:
        raise UnreadableFile(f"it has more than {_MOST_PASSAGES:,} passages; split it into several files")
    return Text(_storable(document.title or PurePosixPath(name).stem)[:_TITLE_LENGTH], cut)


def _storable(text: str) -> str:
    """A PDF can spell half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
