import asyncio
import gzip
import itertools
import ssl
import subprocess
import time

import pytest

from moot_services.research.web import fetching
from moot_services.research.web.engines import Hit
from moot_services.research.web.fetching import FetchFailed
from tests.support.files import pdf
from tests.support.website import Response, Website, article, redirect

TEXT = "The lighthouse at Orm was built in 1874 and stands 41 metres above the sea."
GZIP = {"Content-Encoding": "gzip"}


def read(web, url):
    return web.read(Hit("", url, ""))


def drip():
    while True:
        yield b"."
        time.sleep(0.02)


async def test_a_page_gives_its_main_text_and_the_url_that_was_really_retrieved(web, site):
    site.pages["/old"] = redirect("/new?a=1#top", **{"Set-Cookie": "seen=1"})
    site.pages["/new"] = Response(gzip.compress(article("Orm", TEXT).encode()), headers=GZIP)
    page = await read(web(contact="ops@example.org"), site.url.replace("//", "//ann:pw@") + "/old")
    assert (page.url, page.document.title) == (f"{site.url}/new?a=1", "Orm")
    (only,) = page.document.pages
    assert TEXT in only.text and "Sign in" not in only.text and "rights reserved" not in only.text
    for request in site.requests:
        assert "ops@example.org" in request.headers["User-Agent"]
        assert "Cookie" not in request.headers and "Authorization" not in request.headers


@pytest.mark.parametrize(
    ("path", "response"),
    [
        ("/a", Response(pdf("It’s €4"), "application/pdf")),
        ("/a", Response(pdf("It’s €4"), "text/html")),
        ("/a.txt", Response("It’s €4", None)),
        ("/a", Response("It’s €4".encode("cp1252"), "Text/Plain; charset=ISO-8859-1")),
        ("/a", Response("It’s €4", "text/plain; charset=iso-8859-1")),
        ("/a", Response("It’s €4", "text/plain; charset=nonsense")),
    ],
)
async def test_a_body_is_read_however_it_is_labelled(web, site, path, response):
    site.pages[path] = response
    assert (await read(web(), site.url + path)).document.pages[0].text == "It’s €4"


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (Response("Gone", status=410), "HTTP 410"),
        (Response(b"\x89PNG", "image/png"), "content type"),
        (Response(""), "empty"),
        (Response(b"%PDF-1.4 and no more", "application/pdf"), "corrupt"),
        (Response("x", headers={"Content-Length": 500}), "connection failed"),
        (Response("x", headers={"Content-Length": "many"}), "connection failed"),
        (Response("x", headers={"Content-Length": 10**12}), "search.max_bytes"),
        (Response(itertools.repeat(b"x" * 4096)), "search.max_bytes"),
        (Response(gzip.compress(b"x" * 2**24), headers=GZIP), "search.max_bytes"),
        (Response(gzip.compress(b"x" * 500)[:-9], headers=GZIP), "damaged"),
        (Response("x", headers={"Content-Encoding": "gzip, gzip"}), "not asked for"),
        (redirect("gopher://site.test/"), "only http and https"),
        (redirect("http://site.test:port/"), "not valid"),
        (redirect("http://unknown.test/"), "does not resolve"),
    ],
)
async def test_a_bad_answer_is_named(web, site, response, reason):
    site.pages["/"] = response
    with pytest.raises(FetchFailed, match=reason):
        await read(web(max_bytes=50_000), site.url)


async def test_the_time_limit_is_on_the_whole_answer(web, site):
    site.pages["/"] = Response(drip())
    with pytest.raises(FetchFailed, match=r"0\.2 s \(search\.timeout\)"):
        await read(web(timeout=0.2), site.url)


async def test_redirects_are_counted(web, site):
    site.pages["/"] = redirect("/")
    with pytest.raises(FetchFailed, match=r"more than 2 times \(search\.redirects\)"):
        await read(web(redirects=2), site.url)
    assert len(site.requests) == 3


async def test_pages_are_fetched_together_up_to_a_limit(web, site):
    inside, counts = [], []

    def slow(request):
        inside.append(request)
        counts.append(len(inside))
        while max(counts) < 3:
            time.sleep(0.01)
        time.sleep(0.03)
        inside.pop()
        return Response("Hello", "text/plain")

    site.pages["/"], limited = slow, web(concurrency=3)
    await asyncio.gather(*(read(limited, site.url) for _ in range(7)))
    assert (max(counts), len(counts)) == (3, 7)


async def test_a_certificate_is_checked_against_the_name_and_not_the_address(web, dns, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -addext subjectAltName=DNS:site.test"
    await asyncio.to_thread(
        subprocess.run,
        [*request.split(), "-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setattr(fetching, "_trust", lambda: ssl.create_default_context(cafile=certificate))
    dns["other.test"] = ["127.0.0.1"]
    with Website({"/": Response("Hello", "text/plain")}, tls) as site:
        assert (await read(web(), f"https://site.test:{site.port}/")).document.pages[0].text == "Hello"
        with pytest.raises(FetchFailed, match="certificate"):
            await read(web(), f"https://other.test:{site.port}/")
