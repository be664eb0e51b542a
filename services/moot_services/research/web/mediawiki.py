"""A MediaWiki, searched and read through its API."""

import html
import re
from urllib.parse import quote, unquote, urljoin

from pydantic import BaseModel, SecretStr

from moot_runtime.settings.search import SearchSettings
from moot_services.research.web.endpoint import Endpoint, plain
from moot_services.research.web.engines import Hit, SearchFailed
from moot_services.research.web.fetching import Fetcher, FetchFailed

_ADVICE = {403: "Wikimedia's wikis want a way to reach you, in `search.contact`"}


class _Article(BaseModel):
    title: str
    snippet: str = ""
    text: str = ""


class _Site(BaseModel):
    server: str
    articlepath: str


class _Query(BaseModel):
    search: list[_Article]
    general: _Site | None = None


class _Fault(BaseModel):
    code: str
    info: str = ""


class _Reply(BaseModel):
    query: _Query | None = None
    parse: _Article | None = None
    error: _Fault | None = None


class MediaWiki:
    def __init__(self, url: SecretStr, settings: SearchSettings, fetcher: Fetcher) -> None:
        self._api = Endpoint("MediaWiki", url, "api.php", _ADVICE, settings, fetcher)
        self._articles = ""  # What their URLs begin with, which each search tells.
        self.name = self._api.name

    async def search(self, query: str, limit: int) -> list[Hit]:
        if not (text := plain(query)):
            return []
        await self._api.pacer.turn()
        # Without srwhat, a wiki that has no search extension may look at titles only.
        asked = {"list": "search", "srwhat": "text", "srprop": "snippet", "meta": "siteinfo"}
        found = (await self._call(action="query", srsearch=text, srlimit=min(limit, 50), **asked)).query
        if not found:
            raise SearchFailed(f"{self.name} answered without results; check its URL.")
        self._api.pacer.answered()
        site = found.general
        pattern = site.server + site.articlepath if site else "index.php?title=$1"
        self._articles = urljoin(str(self._api.url), pattern).partition("$1")[0]
        return [
            Hit(page.title, self._url(page.title), plain(html.unescape(re.sub("<[^<>]*>", "", page.snippet))))
            for page in found.search[:limit]
        ]

    def holds(self, url: str) -> bool:
        return bool(self._articles) and url.startswith(self._articles)

    async def article(self, url: str) -> tuple[str, str, str]:
        """Its URL, title and HTML. Only the title is taken from `url`, which is never requested."""
        title = unquote(url.removeprefix(self._articles).partition("#")[0])
        try:
            reply = await self._call(
                action="parse", page=title, prop="text", redirects=1, disableeditsection=1, disabletoc=1
            )
        except SearchFailed as error:
            raise FetchFailed(str(error)) from None
        if not reply.parse:
            raise FetchFailed(f"{self.name} answered without the article")
        return self._url(reply.parse.title), reply.parse.title, reply.parse.text

    def _url(self, title: str) -> str:
        return self._articles + quote(title.replace(" ", "_"), safe="/:,")

    async def _call(self, **parameters: str | int) -> _Reply:
        reply = await self._api.get({**parameters, "format": "json", "formatversion": 2}, _Reply)
        if fault := reply.error:
            reason = plain(f"{fault.info} ({fault.code})")
            if fault.code == "ratelimited":
                raise self._api.pacer.blocked(reason)
            raise SearchFailed(f"{self.name} failed: {reason}.")
        return reply
