"""No name is really looked up here, and every server is the test's own."""

import socket
from ipaddress import ip_address

import pytest
import tomli_w

from moot_runtime.reading.reader import Reader
from moot_runtime.settings import load
from moot_services.research.web.access import Web
from tests.support.website import Website


@pytest.fixture(scope="package")
async def reader():
    shared = Reader()
    yield shared
    await shared.aclose()


@pytest.fixture
def site():
    with Website() as running:
        yield running


@pytest.fixture
def dns():
    """Each name's answers, in turn; the last stays. An answer is addresses with spaces between them."""
    return {"127.0.0.1": ["127.0.0.1"], "site.test": ["127.0.0.1"]}


@pytest.fixture
def web(reader, dns, tmp_path):
    async def resolve(host):
        if not (answers := dns.get(host)):
            raise socket.gaierror
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        return [ip_address(address) for address in answer.split()]

    def make(searxng_url="", **search):
        search = {"allow_networks": ["127.0.0.1"], "interval": 0} | search
        (config := tmp_path / "moot.toml").write_text(tomli_w.dumps({"search": search}))
        return Web(load({"MOOT_CONFIG": str(config), "MOOT_SEARXNG_URL": searxng_url}), reader, resolve)

    return make
