"""`make rehearse`: every workload's own command, settings and probes, as local processes.

The Dockerfile's steps make the Python environment. ArcadeDB stands in for Neo4j, searx for SearXNG, a span
collector for Jaeger, and the scripted server (or MOOT_TEST_MODEL_URL) for the model's answers.
"""

import asyncio
import contextlib
import json
import os
import sys
import tempfile
from pathlib import Path

import httpx
import psutil
import pytest

from tests.deploy import image
from tests.deploy.rendering import ROOT, of_kind
from tests.deploy.stage import Image, Stage
from tests.deploy.workloads import from_compose, from_manifests, pod_of
from tests.support import toy_weights
from tests.support.bolt import bolt_server
from tests.support.collector import Collector
from tests.support.deployment import eventually
from tests.support.searx import searx

pytestmark = pytest.mark.timeout(1800)

DOCUMENT = "The pumps at the Orm works are oiled every 14 days."
QUESTIONS = {
    "What is 17% of 240?": ("math", "40.8"),
    "Convert 12 kilometres to miles": ("tools", "7.45"),
    "Who does Omar Haddad report to?": ("graph", "Priya Nair"),
    "How often are the pumps at the Orm works oiled?": ("research", ""),
    "Write a Python function that merges two sorted lists": ("expert.code", ""),
    "Write a short poem": ("expert.writing", ""),
    "Hello, how are you?": ("expert.general", ""),
    "Is this argument valid?": ("expert.reasoning", ""),
}


@pytest.fixture(scope="session")
def opt():
    with tempfile.TemporaryDirectory(dir=sys.prefix) as name:
        root = Path(name, "opt")
        image.build(root, MODEL=str(toy_weights.write(Path(name, "toy.gguf"))))
        size = sum(size for size, _ in contents(root / "moot").values())
        print(f"\nThe image's /opt/moot holds {size / 1e6:.0f} MB")
        yield root


def contents(folder):
    return {path: (path.lstat().st_size, path.lstat().st_mtime_ns) for path in folder.rglob("*")}


@contextlib.asynccontextmanager
async def staged(folder, workloads, opt, model):
    images = {"moot": image.image("moot", opt), "moot-model": image.image("model", opt)}
    images["chroma"] = Image([str(opt / "moot/venv/bin/chroma")])
    env = next(each.env for each in workloads if each.image == "moot")
    for each in workloads:
        each.args = [word.replace("/opt/", f"{opt}/") for word in each.args]
        each.mounts += ["/var/lib/moot"] if each.image == "moot-model" else []
    (folder / "bolt").mkdir()
    before = contents(opt)
    with bolt_server(folder / "bolt") as bolt, searx([]) as search, Collector() as spans:
        elsewhere = {
            env["MOOT_NEO4J_URL"]: bolt,
            env["MOOT_SEARXNG_URL"]: search,
            "http://jaeger:4318": spans.url,
            "http://model:8000/v1": os.environ.get("MOOT_TEST_MODEL_URL", model.url),
            "openai/bundled": "openai/gpt-bundled",  # through LiteLLM, though it is on loopback
        }
        async with contextlib.aclosing(Stage(folder, workloads, images, elsewhere)) as stage:
            own = [each.name for each in workloads if each.image in images]
            bus = [each.name for each in workloads if each.image == "nats"]
            await stage.start(*own, *bus)  # all at once, as Kubernetes does
            await stage.until_healthy(*bus, *own, seconds=600)
            yield stage, spans
            for name in sorted(own, key=lambda name: name.startswith("chroma")):
                assert await stage.stop(name) in (0, *([-15] if name.startswith("chroma") else [])), (
                    stage.log(name)
                )
    assert contents(opt) == before  # it is read-only in a container


def client(stage, gateway):
    key = stage.workloads[gateway].env["MOOT_API_KEYS"].partition(":")[2]
    headers = {"Authorization": f"Bearer {key}"}
    return httpx.AsyncClient(base_url=f"http://{stage.hosts['gateway']}:8000", headers=headers, timeout=600)


async def ask(http, question, **fields):
    reply = await http.post(
        "/v1/runs",
        json={"query": question, "max_tokens": 24, **fields},
        headers={"Cache-Control": "no-cache"},
    )
    assert reply.is_success, reply.text
    assert reply.json()["status"] in ("completed", "partial"), reply.text
    return reply.json()


async def use_everything(stage, gateway):
    async with client(stage, gateway) as http:
        assert (await http.get("/v1/models", headers={"Authorization": "none"})).status_code == 401
        facts = (ROOT / "benchmarks/data/graph_org.csv").read_bytes()
        files = [("file", ("pumps.html", f"<p>{DOCUMENT}</p>")), ("file", ("org.csv", facts))]
        added = (await http.post("/v1/sources", files=files)).json()["data"]
        assert [each["outcome"] for each in added] == ["added", "added"], added
        for question, (branch, wanted) in QUESTIONS.items():
            state = await ask(http, question)
            print(f"{branch}: {state['final_answer'][:70]!r}")
            assert branch in [step["node"] for step in state["agent_history"]]
            assert wanted in state["final_answer"]
        await ask(http, "Why is the sky blue?", mode="deep")
        assert (await http.get("/")).is_success
        assert (await http.post("/v1/page/render", json={"text": "$x^2$"})).is_success
    doctor = await stage.spawn(gateway, ["moot", "doctor", "--json"], "doctor")
    await doctor.wait()
    findings = json.loads(stage.log(gateway, "doctor"))["findings"]
    faults = [each for each in findings if each["status"] == "fail" or "no live worker" in each["text"]]
    assert all(each["subject"].startswith("model") for each in faults), faults


def family(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        yield from (parent := psutil.Process(process.pid), *parent.children(recursive=True))


def peak_mib(process):
    statuses = (Path(f"/proc/{each.pid}/status").read_text() for each in family(process))
    return sum(int(text.partition("VmHWM:")[2].split()[0]) for text in statuses if "VmHWM" in text) / 1024


async def cpu_seconds(stage, work):
    def used():
        return {
            name: sum(sum(p.cpu_times()[:2]) for p in family(each)) for name, each in stage.processes.items()
        }

    before = used()
    await work
    return {name: seconds - before[name] for name, seconds in used().items()}


async def measure(stage, objects):
    async def load():
        async with client(stage, "gateway-0") as http:
            for _ in range(rounds):
                await asyncio.gather(
                    *(ask(http, question) for question in QUESTIONS), ask(http, "Why?", mode="deep")
                )

    rounds = 10
    idle, busy = await cpu_seconds(stage, asyncio.sleep(10)), await cpu_seconds(stage, load())
    controllers, short = of_kind(objects, "Deployment", "StatefulSet"), []
    print(f"\n{'pod':<20}{'peak MiB':>9}{'request':>9}{'idle mCPU':>11}{'CPU ms a run':>14}")
    for name, process in stage.processes.items():
        request = pod_of(controllers[name.rpartition("-")[0]])["containers"][0]["resources"]["requests"][
            "memory"
        ]
        each_run = 1000 * busy[name] / rounds / (len(QUESTIONS) + 1)
        print(f"{name:<20}{peak_mib(process):>9.0f}{request:>9}{100 * idle[name]:>11.0f}{each_run:>14.1f}")
        short += [name] if peak_mib(process) > int(request[:-2]) * {"Mi": 1, "Gi": 1024}[request[-2:]] else []
    return short


async def test_kubernetes(objects, opt, model, tmp_path):
    async with staged(tmp_path, from_manifests(objects), opt, model) as (stage, _):
        await use_everything(stage, "gateway-0")
        if "MOOT_TEST_MODEL_URL" in os.environ:
            return
        for name, pod in stage.workloads.items():
            if pod.image == "moot":
                assert (await stage.http.get(f"http://{stage.addresses[name]}:8000/metrics")).is_success
        over_their_requests = await measure(stage, objects)
        async with client(stage, "gateway-0") as http:
            for node in ("nats-0", "nats-1", "nats-2"):  # a rolling update
                stopping = asyncio.create_task(stage.stop(node))
                while not stopping.done():
                    assert "40.8" in (await ask_until_accepted(http))["final_answer"]
                await stage.start(node)
                await stage.until_healthy(node)
    assert not over_their_requests


async def ask_until_accepted(http):
    """While a leader is being chosen the gateway answers 503, and the client asks again."""
    while True:
        await asyncio.sleep(0.5)
        reply = await http.post("/v1/runs", json={"query": "What is 17% of 240?", "deadline_seconds": 90})
        if reply.status_code != 503:
            assert reply.json().get("status") == "completed", reply.text
            return reply.json()


async def test_compose(config, opt, model, tmp_path):
    async with staged(tmp_path, from_compose(config), opt, model) as (stage, spans):
        await use_everything(stage, "gateway")
        await eventually(lambda: {"moot-gateway", "moot-math"} < {span.service for span in spans.spans})
