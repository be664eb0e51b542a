"""The web as research sees it: engines to ask in order, and a way to read what they find."""

from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import httpx

from moot_runtime.reading.formats import SUFFIXES, Document, UnreadableFile
from moot_runtime.reading.reader import Reader
from moot_runtime.settings import Settings
from moot_runtime.settings.search import EngineSettings
from moot_services.research.web.addresses import Resolver, resolve
from moot_services.research.web.engines import Engine, Hit
from moot_services.research.web.fetching import Fetcher, FetchFailed
from moot_services.research.web.mediawiki import MediaWiki
from moot_services.research.web.searxng import Searxng

_KINDS = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/x-pdf": "pdf",
    "text/plain": "text",
    "text/markdown": "markdown",
}
_UNSTATED = ("", "application/octet-stream", "binary/octet-stream")


@dataclass(frozen=True)
class Fetched:
    url: str
    """The one that was really retrieved, after redirects."""
    document: Document


class Web:
    def __init__(self, settings: Settings, reader: Reader, resolver: Resolver = resolve) -> None:
        self._reader = reader
        self._fetcher = Fetcher(settings.search, resolver)
        first = [EngineSettings(searxng=settings.searxng_url)] if settings.searxng_url else []
        named: dict[str, Engine] = {}
        for entry in (*first, *settings.search.engines):
            kind, url = (Searxng, entry.searxng) if entry.searxng else (MediaWiki, entry.mediawiki)
            assert url
            engine: Engine = kind(url, settings.search, self._fetcher)
            named.setdefault(engine.name, engine)  # An instance that is listed twice has one pace.
        self.engines = list(named.values())

    async def read(self, hit: Hit) -> Fetched:
        try:
            for engine in self.engines:
                if isinstance(engine, MediaWiki) and engine.holds(hit.url):
                    url, title, markup = await engine.article(hit.url)
                    document = await self._reader.read(markup.encode(), "html")
                    return Fetched(url, replace(document, title=title))
            return await self._page(hit.url)
        except UnreadableFile as error:
            raise FetchFailed(str(error)) from None

    async def _page(self, url: str) -> Fetched:
        async with self._fetcher.open(url) as response:
            if response.status_code != httpx.codes.OK:
                raise FetchFailed(f"the server answered HTTP {response.status_code}")
            kind = _kind(response)
            data = await self._fetcher.body(response)
        kind = "pdf" if data.startswith(b"%PDF-") else kind
        document = await self._reader.read(data, kind, web=True, charset=response.charset_encoding)
        return Fetched(str(response.url), document)


def _kind(response: httpx.Response) -> str:
    stated = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    if stated in _UNSTATED:
        return SUFFIXES.get(PurePosixPath(response.url.path).suffix.lower(), "html")
    if stated not in _KINDS:
        raise FetchFailed("its content type is not HTML, PDF or text")
    return _KINDS[stated]
