"""HTTP with limits on time, size and redirects, to addresses that were checked first.

It uses httpx's transport without its client, so there is no cookie jar, and nothing comes from the
environment's proxy variables.
"""

import asyncio
import gzip
import io
import socket
import ssl
import zlib
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache

import httpx

from moot_runtime.errors import MootError
from moot_runtime.settings.search import SearchSettings
from moot_services.research.web.addresses import Address, Resolver, permitted

# Short enough to leave time for a host's next address.
_CONNECT_SECONDS = 5


class FetchFailed(MootError):
    code = "fetch_failed"


@cache
def _trust() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class Fetcher:
    def __init__(self, settings: SearchSettings, resolver: Resolver) -> None:
        self._settings = settings
        self._resolve = resolver
        self._slots = asyncio.Semaphore(settings.concurrency)
        named = settings.language not in (None, "auto", "all")
        self._headers = {
            "User-Agent": f"Moot/1 ({settings.contact or 'self-hosted research assistant'}) httpx",
            "Accept": "text/html, application/pdf, text/plain, */*;q=0.5",
            "Accept-Encoding": "gzip",
            "Accept-Language": f"{settings.language if named else 'en'}, *;q=0.5",
        }

    @asynccontextmanager
    async def open(
        self, url: str | httpx.URL, *, configured: bool = False, headers: Mapping[str, str] | None = None
    ) -> AsyncIterator[httpx.Response]:
        """A URL that the user `configured` may be private. It gets `headers`, and cannot redirect away."""
        seconds = self._settings.timeout
        try:
            async with self._slots, asyncio.timeout(seconds), AsyncExitStack() as stack:
                yield await self._follow(httpx.URL(url), configured, headers or {}, stack)
        except TimeoutError, httpx.TimeoutException:
            raise FetchFailed(f"no whole answer within {seconds:g} s (search.timeout)") from None
        except socket.gaierror:
            raise FetchFailed("the host's name does not resolve") from None
        except httpx.InvalidURL, UnicodeError:
            raise FetchFailed("the URL is not valid") from None
        except (httpx.HTTPError, OSError) as error:
            # Not the error's own text, which may quote the server.
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise FetchFailed("the TLS certificate is not valid for that host") from None
            raise FetchFailed(f"the connection failed ({type(error).__name__})") from None

    async def body(self, response: httpx.Response) -> bytes:
        limit = self._settings.max_bytes
        too_large = FetchFailed(f"it is larger than {limit:,} bytes (search.max_bytes)")
        coding = response.headers.get("content-encoding", "").lower()
        if coding not in ("", "identity", "gzip", "x-gzip"):
            raise FetchFailed("it is compressed in a way that was not asked for")
        if int(response.headers.get("content-length", 0)) > limit:
            raise too_large
        received = bytearray()
        # Raw, because httpx would inflate each chunk whole, however large that made it.
        async for chunk in response.aiter_raw():
            received += chunk
            if len(received) > limit:
                raise too_large
        data = bytes(received)
        if coding.endswith("gzip"):
            try:
                data = await asyncio.to_thread(gzip.GzipFile(fileobj=io.BytesIO(data)).read, limit + 1)
            except gzip.BadGzipFile, EOFError, zlib.error:
                raise FetchFailed("its compressed body is damaged") from None
        if len(data) > limit:
            raise too_large
        return data

    async def _follow(
        self, url: httpx.URL, configured: bool, headers: Mapping[str, str], stack: AsyncExitStack
    ) -> httpx.Response:
        for _ in range(self._settings.redirects + 1):
            if url.scheme not in ("http", "https") or not url.host or not _has_valid_port(url):
                raise FetchFailed("only http and https URLs with a valid host are fetched")
            url = url.copy_with(userinfo=b"", fragment=None)
            response = await self._send(url, configured, headers, stack)
            if not response.has_redirect_location:
                response.request = httpx.Request("GET", url)
                return response
            await stack.aclose()
            try:
                target = url.join(response.headers["location"])
            except ValueError:
                raise FetchFailed("it redirects to a URL that is not valid") from None
            if configured and not _same_place(url, target):
                raise FetchFailed(f"it redirects to {target.scheme}://{target.netloc.decode()[:100]}")
            url = target
        raise FetchFailed(f"it redirects more than {self._settings.redirects} times (search.redirects)")

    async def _send(
        self, url: httpx.URL, configured: bool, headers: Mapping[str, str], stack: AsyncExitStack
    ) -> httpx.Response:
        name = url.raw_host.decode()
        addresses = await self._resolve(name)
        usable = [a for a in addresses if configured or permitted(a, self._settings.allow_networks)]
        if not usable:
            raise FetchFailed("its address is private or reserved, and not in search.allow_networks")
        headers = {**self._headers, **headers, "Host": url.netloc.decode()}
        proxy = self._proxy(addresses)
        # One for each request: a pool would reuse a TLS connection for another name at the same address.
        trust = await asyncio.to_thread(_trust)
        transport = await stack.enter_async_context(httpx.AsyncHTTPTransport(trust, proxy=proxy))
        # The connection goes to the address that was checked, so a second DNS answer cannot move it.
        *earlier, last = [url] if proxy else [url.copy_with(host=str(address)) for address in usable]

        async def attempt(target: httpx.URL, patience: float | None) -> httpx.Response:
            extensions = {"timeout": {"connect": patience}} | ({} if proxy else {"sni_hostname": name})
            request = httpx.Request("GET", target, headers=headers, extensions=extensions)
            response = await transport.handle_async_request(request)
            stack.push_async_callback(response.aclose)
            return response

        for target in earlier:
            try:
                return await attempt(target, _CONNECT_SECONDS)
            except httpx.ConnectError, httpx.ConnectTimeout:
                continue
        return await attempt(last, None)

    def _proxy(self, addresses: list[Address]) -> str | None:
        """A proxy looks the name up again, so it gets only names whose addresses are all public."""
        proxy = self._settings.proxy
        return proxy.get_secret_value() if proxy and all(map(permitted, addresses)) else None


def _has_valid_port(url: httpx.URL) -> bool:
    return url.port is None or 0 < url.port < 2**16


def _same_place(url: httpx.URL, target: httpx.URL) -> bool:
    upgraded = target.scheme == "https" and url.port is None
    return target.netloc == url.netloc and (target.scheme == url.scheme or upgraded)
