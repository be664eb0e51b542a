"""`moot service NAME --port`, and `--wait`."""

import asyncio
import contextlib
import signal
import threading

import httpx

from moot import bus, joining
from moot.probes import Probes
from moot_runtime.system.listening import listen
from tests.support.deployment import EXPERTS, eventually
from tests.support.model_server import Say
from tests.support.ports import free_port


def prober(http, port):
    async def probe(*wanted):
        with contextlib.suppress(httpx.TransportError):
            alive, ready = [await http.get(f"http://127.0.0.1:{port}/{p}") for p in ("healthz", "readyz")]
            return (alive.status_code, ready.status_code, ready.json()["status"]) == wanted

    return probe


async def test_probes_follow_a_service_that_starts_before_its_bus_and_stops_after_it(moot):
    async with bus.embedded(moot.folder / "bus") as url:
        moot.env["MOOT_NATS_URL"] = url
    free_port(int(url.rpartition(":")[2]))  # The bus must find its port free each time.
    port = free_port()
    probe = prober(moot.http, port)
    process = await moot.spawn("service", "aggregator", "--port", str(port), "--wait", ready="Waiting")
    assert await probe(200, 503, "starting")
    async with bus.embedded(moot.folder / "bus"):
        await eventually(lambda: probe(200, 200, "ok"))
    await eventually(lambda: probe(200, 503, "reconnecting"))
    async with bus.embedded(moot.folder / "bus"):
        await eventually(lambda: probe(200, 200, "ok"))
    await eventually(lambda: probe(200, 503, "reconnecting"))
    process.terminate()
    assert await process.wait() == 0
    [log] = moot.folder.glob("process-*.log")
    assert url.split(":")[2].partition("@")[0] not in log.read_text()


async def test_a_stopping_service_is_alive_but_not_ready_until_its_work_is_done(moot, model):
    seen_stopping = threading.Event()
    model.script["expert"] = Say("Worth the wait.", stall_after=0, resume=seen_stopping)
    await moot.start(minus=EXPERTS)
    port = free_port()
    process = await moot.spawn("service", "expert.general", "--port", str(port))
    asking = asyncio.create_task(moot.ask("Hello"))
    await eventually(lambda: model.calls)
    process.send_signal(signal.SIGTERM)
    await eventually(lambda: prober(moot.http, port)(200, 503, "stopping"))
    seen_stopping.set()
    assert (await asking)["final_answer"] == "Worth the wait."
    assert (await process.wait(), len(model.calls)) == (0, 1)


async def test_a_connection_that_will_not_come_back_asks_for_a_restart(moot, monkeypatch):
    await moot.start("gateway")
    probes, listener = Probes(), listen("127.0.0.1", 0)
    probes.host = moot.host
    async with joining.visit(await moot.bus()) as closed:
        pass
    with monkeypatch.context() as patch:
        patch.setattr(moot.host, "connection", closed)
        async with probes.serving(listener):
            await eventually(lambda: prober(moot.http, listener.getsockname()[1])(503, 503, "closed"))
        assert (await moot.http.get("/healthz")).status_code == 503
