import pytest

from moot_services.research.web.engines import Hit, SearchBlocked, SearchFailed
from moot_services.research.web.fetching import FetchFailed
from tests.support.website import Response

TITLE = "C++ & Orm/Peak?"
URL = "http://wiki.test/wiki/C%2B%2B_%26_Orm/Peak%3F"


def api(request):
    if request.query["action"] == "query":
        found = {"title": TITLE, "snippet": '<span class="searchmatch">Orm</span> is &quot;tall&quot;'}
        general = {"server": "//wiki.test", "articlepath": "/wiki/$1"}
        return {"query": {"search": [found] * (request.query["srsearch"] == "orm"), "general": general}}
    if request.query["page"].replace("_", " ") == TITLE:
        return {"parse": {"title": "Mount Orm", "text": "<div><p>Orm is <b>842 m</b> high.</p></div>"}}
    return {"error": {"code": "missingtitle", "info": "The page you specified doesn't exist."}}


@pytest.fixture
def wiki(web, site):
    site.pages["/w/api.php"] = api
    return web(engines=[{"mediawiki": f"{site.url}/w"}], allow_networks=[])


async def test_a_private_wiki_is_searched_and_read_through_its_api(wiki, site):
    (engine,) = wiki.engines
    assert await engine.search("nothing", 5) == []
    (hit,) = await engine.search("orm", 5)
    assert hit == Hit(TITLE, URL, 'Orm is "tall"')
    page = await wiki.read(hit)
    assert (page.url, page.document.title) == ("http://wiki.test/wiki/Mount_Orm", "Mount Orm")
    assert page.document.pages[0].text == "Orm is 842 m high."
    with pytest.raises(FetchFailed, match="missingtitle"):
        await wiki.read(Hit("", "http://wiki.test/wiki/Deleted", ""))
    assert {request.path for request in site.requests} == {"/w/api.php"}


@pytest.mark.parametrize(
    ("response", "kind", "reason"),
    [
        ({"error": {"code": "ratelimited", "info": "Slow down"}}, SearchBlocked, "Slow down"),
        ({"error": {"code": "readapidenied", "info": "Log in"}}, SearchFailed, "readapidenied"),
        (Response(status=403), SearchFailed, r"search\.contact"),
        ({}, SearchFailed, "check its URL"),
    ],
)
async def test_a_failure_is_not_taken_for_nothing_found(wiki, site, response, kind, reason):
    site.pages["/w/api.php"] = response
    with pytest.raises(SearchFailed, match=reason) as failure:
        await wiki.engines[0].search("orm", 5)
    assert type(failure.value) is kind


def test_no_engine_is_asked_unless_configured_and_the_order_is_the_users(web):
    assert web().engines == []
    listed = [{"mediawiki": "http://wiki.test/w/api.php"}, {"searxng": "http://second.test"}]
    assert [engine.name for engine in web("http://first.test", engines=listed).engines] == [
        *("SearXNG first.test", "MediaWiki wiki.test/w", "SearXNG second.test")
    ]
