import asyncio
import base64
import time
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moot_runtime.settings.search import SearchSettings
from moot_services.research.web import pacing
from moot_services.research.web.engines import Hit, SearchBlocked, SearchFailed
from moot_services.research.web.searxng import as_text
from tests.support.searx import searx
from tests.support.website import Response, article, redirect

BLOCKED = {"results": [], "unresponsive_engines": [["google", "CAPTCHA"], ["brave", "too many requests"]]}


def results(numbers):
    return {"results": [{"url": f"http://site.test/{n}", "title": f"Page {n}"} for n in numbers]}


async def test_a_real_searx_finds_local_pages_that_are_then_read(web, site):
    texts = {"Orm": "The lighthouse at Orm was built in 1874 and stands 41 metres above the sea."}
    texts |= {f"Ferry{n}": f"Ferry number {n} sails from the harbour every morning." for n in range(25)}
    site.pages |= {f"/{title}": article(title, text) for title, text in texts.items()}
    with searx([(title, f"{site.url}/{title}", text) for title, text in texts.items()]) as url:
        access = web(url)
        (engine,) = access.engines
        (hit,) = await engine.search("!! :de Orm lighthouse", 5)
        assert hit == Hit("Orm", f"{site.url}/Orm", texts["Orm"])
        assert texts["Orm"] in (await access.read(hit)).document.pages[0].text
        assert len({hit.url for hit in await engine.search("ferry", 15)}) == 15
        assert await engine.search("Zyxqor", 5) == []


async def test_results_and_infoboxes_are_hits_if_they_are_web_pages(web, site):
    site.pages["/searx/search"] = {
        "results": [
            {"url": "javascript:go()", "title": "Script"},
            {"title": "No URL"},
            {"url": "https://site.test/a", "title": "A\n title", "content": None},
        ],
        "infoboxes": [{"infobox": "Orm", "id": "https://site.test/Orm", "content": "A peak."}],
        "unresponsive_engines": [["google", "timeout"]],
    }
    again = [{"searxng": f"{site.url}/searx/search"}]
    (engine,) = web(f"{site.url}/searx/", language="de", engines=again).engines
    assert await engine.search("Orm & co?", 5) == [
        Hit("A title", "https://site.test/a", ""),
        Hit("Orm", "https://site.test/Orm", "A peak."),
    ]
    assert await engine.search(" ! ", 5) == []
    assert [r.query for r in site.requests] == [
        {"q": "Orm & co?", "format": "json", "pageno": "1", "language": "de"}
    ]


@pytest.mark.parametrize(
    ("second", "limit", "found", "asked"),
    [
        (results(range(10, 20)), 10, 10, 1),
        (results(range(10, 20)), 15, 15, 2),
        (results(range(10, 20)), 99, 30, 3),
        (results(range(10)), 99, 10, 2),
        (Response(status=500), 99, 10, 2),
        (BLOCKED, 99, 10, 2),
    ],
)
async def test_pages_are_turned_while_they_bring_more(web, site, second, limit, found, asked):
    pages = {"1": results(range(10)), "2": second, "3": results(range(20, 30))}
    site.pages["/search"] = lambda request: pages[request.query["pageno"]]
    hits = await web(site.url).engines[0].search("orm", limit)
    assert [hit.title for hit in hits] == [f"Page {n}" for n in range(found)]
    assert len(site.requests) == asked


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (Response(status=403), r"`json` to `search\.formats`"),
        (Response(status=401), "user name and password"),
        (Response(status=502), "HTTP 502"),
        (Response("<html>Sign in</html>"), "expected JSON"),
        (redirect("http://login.test/"), "redirects to http://login.test"),
    ],
)
async def test_a_failure_names_its_fix_and_never_the_password(web, site, response, advice):
    site.pages["/search"] = response
    (engine,) = web(site.url.replace("//", "//ann:s%2Fcret@")).engines
    with pytest.raises(SearchFailed, match=advice) as failure:
        await engine.search("orm", 5)
    assert not isinstance(failure.value, SearchBlocked)
    assert "cret" not in f"{failure.value} {engine.name}"
    assert site.requests[0].headers["Authorization"] == f"Basic {base64.b64encode(b'ann:s/cret').decode()}"


@pytest.mark.parametrize(
    ("response", "reason", "rest"),
    [
        (BLOCKED, "google: CAPTCHA; brave: too many requests", 30),
        (Response(status=429, headers={"Retry-After": "120"}), "pass_ip", 120),
    ],
)
async def test_a_blocked_instance_is_said_to_be_so_and_left_alone(web, site, response, reason, rest):
    site.pages["/search"] = response
    (engine,) = web(site.url).engines
    with pytest.raises(SearchBlocked, match=f"Search is blocked.*{reason}"):
        await engine.search("orm", 5)
    with pytest.raises(SearchBlocked, match="left alone") as refusal:
        await engine.search("ferry", 5)
    assert rest - 10 < int(str(refusal.value).split()[-2]) <= rest
    assert len(site.requests) == 1


async def test_the_rest_doubles_until_a_search_is_answered(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(pacing, "time", clock)
    pacer, now = pacing.Pacer("it", SearchSettings(interval=0)), 0
    for rest in (30, 60, 120, 30):
        pacer.blocked("CAPTCHA")
        pacer.blocked("another search that was under way")
        with pytest.raises(SearchBlocked, match=f"another {rest} s"):
            await pacer.turn()
        now += rest
        await pacer.turn()
        if rest == 120:
            pacer.answered()


async def test_searches_are_spaced_and_a_long_wait_is_refused(web, site):
    site.pages["/search"] = results([1])
    (engine,), start = web(site.url, interval=0.1).engines, time.monotonic()
    await asyncio.gather(*(engine.search(query, 5) for query in "abc"))
    assert time.monotonic() - start >= 0.19
    (engine,) = web(site.url, interval=600, max_wait=0.2).engines
    await engine.search("d", 5)
    with pytest.raises(SearchFailed, match=r"search\.max_wait"):
        await engine.search("e", 5)
    assert sorted(request.query["q"] for request in site.requests) == list("abcd")


@given(st.text("!?:<= \n\u2003ag3") | st.text())
def test_no_word_of_a_query_is_a_command(query):
    for word in as_text(query).split():
        assert word[0] not in "!?:<" or word == "<" or word.startswith("!=")
