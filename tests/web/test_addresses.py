from ipaddress import ip_address, ip_network

import httpx
import pytest

from moot_services.research.web.addresses import permitted
from moot_services.research.web.engines import Hit
from moot_services.research.web.fetching import FetchFailed
from tests.support.website import Response, Website, redirect

PUBLIC = "100.1.2.3"
NOT_PUBLIC = [
    *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.1.9", "169.254.1.1", "100.64.0.9"),
    *(
        "192.0.0.9",
        "198.18.0.9",
        "224.0.0.9",
        "255.255.255.255",
        "::1",
        "::",
        "fe80::9",
        "fd12::9",
        "ff02::9",
    ),
    *("::ffff:10.1.2.3", "::10.1.2.3", "64:ff9b::10.1.2.3", "2002:a01:203::", "2001::9", "fec0::9"),
]


def read(web, url):
    return web.read(Hit("", url, ""))


@pytest.fixture
def inner(site):
    """At the site's port, on a loopback address that is not allowed."""
    try:
        server = Website({"/": Response("secret", "text/plain")}, address=("127.0.0.2", site.port))
    except OSError:
        pytest.skip("this system has one loopback address")
    with server:
        yield server


@pytest.fixture
def dialled(monkeypatch):
    """Takes the place of the network: no socket is opened. Holds each request's host and proxy."""
    calls = []

    def transport(_, proxy):
        def answer(request):
            calls.append((request.url.host, proxy))
            return httpx.Response(200, headers={"Content-Type": "text/plain"}, stream=httpx.ByteStream(b"Hi"))

        return httpx.MockTransport(answer)

    monkeypatch.setattr(httpx, "AsyncHTTPTransport", transport)
    return calls


def test_only_public_addresses_are_permitted():
    assert [address for address in NOT_PUBLIC if permitted(ip_address(address))] == []
    for address in (PUBLIC, "2a00::9", f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}"):
        assert permitted(ip_address(address))


def test_an_allowed_range_opens_nothing_else():
    allowed = [ip_network("10.1.0.0/16")]
    opened = [address for address in NOT_PUBLIC if permitted(ip_address(address), allowed)]
    assert opened == ["10.1.2.3", "::ffff:10.1.2.3"]


@pytest.mark.parametrize("address", ["10.1.2.3", "169.254.1.1", "fe80::9"])
async def test_a_name_with_a_private_or_link_local_address_is_not_dialled(web, dns, dialled, address):
    dns |= {"private.test": [address], "mixed.test": [f"{address} {PUBLIC}"]}
    with pytest.raises(FetchFailed, match=r"search\.allow_networks"):
        await read(web(), "http://private.test/")
    assert dialled == []
    await read(web(), "http://mixed.test/")
    assert dialled == [(PUBLIC, None)]


async def test_a_proxy_gets_only_wholly_public_names(web, dns, dialled):
    dns |= {"public.test": [PUBLIC], "mixed.test": [f"10.1.2.3 {PUBLIC}"]}
    for name in ("public.test", "mixed.test", "site.test"):
        await read(web(proxy="http://proxy.test"), f"http://{name}/")
    assert dialled == [("public.test", "http://proxy.test"), (PUBLIC, None), ("127.0.0.1", None)]


@pytest.mark.parametrize("url", ["file:///notes.txt", "ftp://site.test/", "http:///", "http://site.test:0/"])
async def test_only_http_urls_are_fetched(web, dialled, url):
    with pytest.raises(FetchFailed, match="only http and https"):
        await read(web(), url)
    assert dialled == []


async def test_loopback_is_refused_unless_allowed_even_at_the_engines_own_address(web, site):
    site.pages["/"] = Response("Hello", "text/plain")
    for url in (site.url, f"http://site.test:{site.port}"):
        with pytest.raises(FetchFailed, match="private or reserved"):
            await read(web(site.url, allow_networks=[]), url)
    assert site.requests == []
    assert (await read(web(), site.url)).document.pages[0].text == "Hello"


@pytest.mark.parametrize("host", ["127.0.0.2", "inner.test"])
async def test_a_redirect_is_checked_like_the_first_url(web, dns, site, inner, host):
    dns[host] = ["127.0.0.2"]
    site.pages["/"] = redirect(f"http://{host}:{inner.port}/")
    with pytest.raises(FetchFailed, match="private or reserved"):
        await read(web(), site.url)
    assert (len(site.requests), inner.requests) == (1, [])
    assert (await read(web(allow_networks=["127.0.0.0/30"]), site.url)).document.pages[0].text == "secret"


async def test_a_changed_dns_answer_moves_no_connection(web, dns, site, inner):
    site.pages |= {"/": Response("public", "text/plain"), "/again": redirect("/")}
    url = f"http://site.test:{site.port}"
    dns["site.test"] = ["127.0.0.1", "127.0.0.2"]
    assert (await read(web(), url)).document.pages[0].text == "public"
    assert site.requests[0].headers["Host"] == f"site.test:{site.port}"
    dns["site.test"] = ["127.0.0.1", "127.0.0.2"]
    with pytest.raises(FetchFailed, match="private or reserved"):
        await read(web(), f"{url}/again")
    assert inner.requests == []
