"""SearXNG's search API, which its parent searx has too."""

import re
from typing import Any

from pydantic import BaseModel, SecretStr

from moot_runtime.settings.search import SearchSettings
from moot_services.research.web.endpoint import Endpoint, plain
from moot_services.research.web.engines import Hit, SearchFailed
from moot_services.research.web.fetching import Fetcher

_ADVICE = {
    403: "add `json` to `search.formats` in its settings.yml",
    429: "its limiter allows 4 API searches an hour, so put Moot's address in `pass_ip` in its limiter.toml",
}
# A word that begins with one of these picks an engine, a language or a time limit, or redirects the search.
_COMMAND = re.compile(r"(?<!\S)(?!!=)[!?:<]+")
_MOST_PAGES = 3
_FULL_PAGE = 10


class _Page(BaseModel):
    results: list[dict[str, Any]]
    infoboxes: list[dict[str, Any]] = []
    unresponsive_engines: list[list[Any] | str] = []

    def hits(self) -> list[Hit]:
        # By default the Wikipedia engine gives its article as an infobox only.
        boxes = [{**box, "url": box.get("id"), "title": box.get("infobox")} for box in self.infoboxes]
        return [
            Hit(plain(str(result.get("title") or url)), url, plain(str(result.get("content") or ""), 1000))
            for result in (*self.results, *boxes)
            if (url := str(result.get("url"))).lower().startswith(("http://", "https://"))
        ]

    def silent_engines(self) -> str:
        entries = ([entry] if isinstance(entry, str) else entry[:2] for entry in self.unresponsive_engines)
        return plain("; ".join(": ".join(map(str, entry)) for entry in entries), 600)


def as_text(query: str) -> str:
    """The syntax has no escape. A `<` standing alone is text, so it is kept."""
    return plain(_COMMAND.sub(lambda signs: "< " if "<" in signs[0] else "", plain(query)), 400)


class Searxng:
    def __init__(self, url: SecretStr, settings: SearchSettings, fetcher: Fetcher) -> None:
        self._api = Endpoint("SearXNG", url, "search", _ADVICE, settings, fetcher)
        self._language = {"language": settings.language} if settings.language else {}
        self.name = self._api.name

    async def search(self, query: str, limit: int) -> list[Hit]:
        text = as_text(query)
        found: dict[str, Hit] = {}
        for number in range(1, _MOST_PAGES + 1) if text else ():
            try:
                hits = await self._page(text, number)
            except SearchFailed:
                if not found:
                    raise
                break
            new = {hit.url: hit for hit in hits if hit.url not in found}
            found |= new
            if len(found) >= limit or len(new) < _FULL_PAGE:
                break
        return list(found.values())[:limit]

    async def _page(self, text: str, number: int) -> list[Hit]:
        await self._api.pacer.turn()
        page = await self._api.get({"q": text, "format": "json", "pageno": number, **self._language}, _Page)
        hits = page.hits()
        if not hits and page.unresponsive_engines and number == 1:
            raise self._api.pacer.blocked(f"its engines did not answer ({page.silent_engines()})")
        self._api.pacer.answered()
        return hits
