"""Each part, sound and broken."""

import json
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from moot.bus import find_program
from moot.doctor import bus, outside, stores
from moot_contracts.hints import Presence
from tests.doctor.findings import only, report
from tests.support.chroma import ChromaServer
from tests.support.deployment import SPINE, eventually
from tests.support.ports import free_port
from tests.support.website import Response, Website

PASSWORD = "not-to-be-shown"


@pytest.fixture
def roll_call_of(monkeypatch):
    """Has the roll call last until that many replicas have answered, and not for a set time."""
    heard = set()

    def hear(data):
        presence = Presence.model_validate_json(data)
        heard.add((presence.service, presence.replica))
        return presence

    def expect(count):
        monkeypatch.setattr(bus, "Presence", SimpleNamespace(model_validate_json=hear))
        patient = SimpleNamespace(sleep=lambda _: eventually(lambda: len(heard) >= count))
        monkeypatch.setattr(bus, "asyncio", patient)

    return expect


async def test_services_with_no_worker_are_named_with_their_backlog(moot, roll_call_of):
    roll_call_of(4)
    await moot.start("gateway", "aggregator", "expert.general")
    await moot.start("aggregator")
    await (await moot.start("planner"))()
    await moot.ask("Hello", wait=False)
    lines = await report(bus.check(moot.settings()))
    assert only(lines, "ok: Running") == "ok: Running: aggregator ×2, expert.general, gateway"
    assert "waiting: 1. Run `moot service planner`" in only(lines, "fail: planner has no live worker")
    assert only(lines, "warn: expert.code has no live worker")


async def test_a_sleeping_expert_is_a_worry_only_when_work_waits(moot, roll_call_of):
    roll_call_of(len(SPINE))
    moot.config["experts_on_demand"] = True
    await moot.start(*SPINE)
    run = await moot.ask("Hello", mode="direct", wait=False)

    async def assigned():
        return any("task" in subject for subject in await moot.stored(run["id"]))

    await eventually(assigned)
    lines = await report(bus.check(moot.settings()))
    assert "autoscaler" in only(lines, "warn: expert.general")
    assert only(lines, "ok: expert.code sleeps")
    assert not [line for line in lines if line.startswith("fail")]


async def test_a_full_log_and_too_few_copies(moot, roll_call_of):
    roll_call_of(1)
    await moot.start("gateway")
    await moot.ask("Hello", wait=False)
    moot.config["store"] = {"max_bytes": 100, "replicas": 3}
    lines = await report(bus.check(moot.settings()))
    assert "raise store.max_bytes" in only(lines, "fail: The run log")
    assert "fewer copies" in only(lines, "warn: MOOT_")


async def test_the_ways_that_nats_cannot_be_used(moot):
    place, port = (await moot.bus()).rpartition("@")[2], free_port()

    async def fault(url):
        moot.env["MOOT_NATS_URL"] = url
        [line] = await report(bus.check(moot.settings()))
        assert PASSWORD not in line
        return line

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    assert "Correct the login" in await fault(f"nats://moot:{PASSWORD}@{place}")
    assert "Start nats-server, or" in await fault(f"nats://moot:{PASSWORD}@127.0.0.1:{port}")
    assert "MOOT_NATS_URL" in await fault(f"nats://moot:{PASSWORD}@127.0.0.1:port")
    with subprocess.Popen([find_program(), "-a", "127.0.0.1", "-p", str(port)]) as plain:
        try:
            await eventually(listening)
            assert "--jetstream" in await fault(f"nats://127.0.0.1:{port}")
        finally:
            plain.kill()


async def test_chroma_up_and_down(moot, tmp_path):
    with ChromaServer(tmp_path / "chroma") as server:
        moot.env["MOOT_CHROMA_URL"] = server.url
        assert only(await report(stores.chroma(moot.settings())), "ok")
    assert "Start Chroma" in only(await report(stores.chroma(moot.settings())), "fail")


async def test_embedded_stores_in_a_pod_are_a_worry(moot, monkeypatch):
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    assert "Set MOOT_NEO4J_URL" in only(await report(stores.graph(moot.settings())), "warn")


async def test_a_missing_embedder_and_a_data_directory_that_is_a_file(moot, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert "HF_HUB_OFFLINE" in only(await report(stores.embedder()), "fail")
    (tmp_path / "data").touch()
    assert "MOOT_DATA_DIR" in only(await report(stores.disk(moot.settings())), "fail")


async def test_each_search_engine(moot):
    pages = {
        "/good/search": {"results": [{"url": "http://site.test/"}]},
        "/html/search": Response(status=403),
        "/blocked/search": {"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]},
        "/empty/search": {"results": []},
    }
    with Website(pages) as site:
        moot.config["search"] = {"engines": [{"searxng": site.url + path} for path in pages]}
        lines = await report(outside.search(moot.settings()))
    assert [line.partition(":")[0] for line in lines] == ["ok", "fail", "fail", "warn"]
    assert "search.formats" in lines[1]
    assert "CAPTCHA" in lines[2]


async def test_a_client_checks_only_its_gateway(moot):
    moot.env["MOOT_API_KEYS"] = "ann:her-own-secret"
    await moot.start("gateway")
    client = {"MOOT_URL": moot.url, "MOOT_NATS_URL": ""}
    status, out, _ = await moot.command("doctor", MOOT_API_KEY=PASSWORD, **client)
    assert (status, out.splitlines()[0]) == (
        1,
        "fail  gateway: Send a valid API key as Authorization: Bearer KEY.",
    )
    moot.env |= client
    assert (await report(outside.gateway(moot.settings())))[0].startswith("ok")


async def test_the_command_reports_every_fault_and_no_secret(moot, tmp_path):
    shop = [sys.executable, str(Path(__file__).parents[1] / "tools/outside_server.py"), str(tmp_path)]
    closed = f"user:{PASSWORD}@127.0.0.1:{free_port()}"
    moot.config["tools"] = {
        "servers": {
            "shop": {"command": shop, "allow": ["misspelt"]},
            "gone": {"command": ["false"], "allow": ["*"]},
        }
    }
    moot.config["models"]["spare"] = {"name": "openai/spare", "api_base": f"http://{closed}/v1"}
    moot.config["roles"] = {"judge": "spare"}
    urls = {"MOOT_NEO4J_URL": f"bolt://{closed}", "MOOT_SEARXNG_URL": f"http://{closed}"}
    status, out, err = await moot.command("doctor", "--json", **urls)
    assert (status, err) == (1, "")
    assert PASSWORD not in out
    findings = json.loads(out)["findings"]
    assert [each["subject"] for each in findings if each["status"] == "fail"] == [
        "graph",
        "search",
        "mcp",
        "model spare",
    ]
    assert any(each["fix"] == "Correct `allow` in [tools.servers.shop]." for each in findings)
    assert {"data", "nats", "embedder", "chroma", "model default"} < {each["subject"] for each in findings}
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["server.lock"]  # no store was made
