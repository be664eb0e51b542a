"""Moot's real services on a real nats-server, in this process or in processes of their own."""

import asyncio
import contextlib
import inspect
import json
import os
import re
import sys
import time

import httpx
import tomli_w

from moot import bus, catalogue
from moot.hosting import hosting
from moot_gateway.app import bind, url_of
from moot_runtime import settings as settings_module
from moot_runtime.host import Host

MOOT = [sys.executable, "-m", "moot"]
SPINE = ["gateway", "planner", "aggregator", "thinking", "merger", "critic"]
EXPERTS = ["expert.general", "expert.code", "expert.writing", "expert.reasoning"]


async def eventually(check, seconds=30):
    """Waits for `check()` to be true, and returns it."""
    give_up = time.monotonic() + seconds
    while True:
        result = check()
        if result := await result if inspect.isawaitable(result) else result:
            return result
        assert time.monotonic() < give_up, f"not true after {seconds} s: {inspect.getsource(check).strip()}"
        await asyncio.sleep(0.02)


class Deployment:
    """Change `config` (the content of moot.toml) and `env`, then start services."""

    def __init__(self, folder, model):
        self.folder = folder
        self.config = {
            "models": {"default": {"name": "openai/scripted", "api_base": model.url}},
            "delivery": {"backoff": 0.02},
        }
        self.env = {"MOOT_CONFIG": str(folder / "moot.toml"), "MOOT_DATA_DIR": str(folder / "data")}
        self.http = httpx.AsyncClient(timeout=60, trust_env=False, limits=httpx.Limits(max_connections=None))
        self.url = None
        self.host = None
        self._stack = contextlib.AsyncExitStack()

    async def aclose(self):
        await self.http.aclose()
        alarm = asyncio.get_running_loop().call_later(45, _show_waits)
        await self._stack.aclose()
        alarm.cancel()

    def settings(self):
        (self.folder / "moot.toml").write_text(tomli_w.dumps(self.config))
        return settings_module.load(self.env)

    def environ(self, **more):
        """For a `moot` process. It names this deployment's bus only once something has started one."""
        (self.folder / "moot.toml").write_text(tomli_w.dumps(self.config))
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("MOOT_", "OTEL_", "OPENAI_"))}
        return inherited | self.env | more

    async def bus(self, folder="bus"):
        if "MOOT_NATS_URL" not in self.env:
            self.env["MOOT_NATS_URL"] = await self._stack.enter_async_context(
                bus.embedded(self.folder / folder)
            )
        return self.env["MOOT_NATS_URL"]

    async def start(self, *names, plus=(), minus=()):
        """Starts services on a connection of their own: by default the spine and the experts.

        Returns a function that stops them. `start("all")` starts what `moot serve` would.
        """
        url, settings = await self.bus(), self.settings()
        names = catalogue.names(settings) if names == ("all",) else names or [*SPINE, *EXPERTS, *plus]
        names = [name for name in names if name not in minus]
        listener = self._stack.enter_context(bind(settings, "127.0.0.1", 0)) if "gateway" in names else None
        if listener:
            self.url = self.http.base_url = url_of(listener)
        return await self._keep(hosting(settings, url, names, listener, alone=self.host is None))

    async def start_own(self, *services):
        """Starts services that a test has defined."""

        @contextlib.asynccontextmanager
        async def own():
            async with (
                Host.connect(self.settings(), await self.bus(), owns_topology=False) as host,
                host.running(services),
            ):
                await host.connection.flush()
                yield host

        await self.bus()
        return await self._keep(own())

    async def spawn(self, *arguments, ready="Moot is serving", program=MOOT, **env):
        """Runs `moot` with those arguments, and waits until it says that it is ready."""
        log = self.folder / f"process-{time.monotonic_ns()}.log"
        with log.open("wb") as output:
            process = await asyncio.create_subprocess_exec(
                *program, *arguments, env=self.environ(**env), cwd=self.folder, stdout=output, stderr=output
            )
        self._stack.push_async_callback(_end, process)
        await eventually(lambda: ready in log.read_text() or process.returncode is not None, 150)
        assert process.returncode is None, log.read_text()
        if found := re.search(r" at (http://\S+)/v1", log.read_text()):
            self.url = self.http.base_url = found[1]
        return process

    async def command(self, *arguments, stdin=b"", **env):
        """Runs `moot` to its end. Returns its exit status, output and error output."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        process = await asyncio.create_subprocess_exec(
            *MOOT, *arguments, env=self.environ(**env), cwd=self.folder, **pipes
        )
        self._stack.push_async_callback(_end, process)
        out, err = await process.communicate(stdin)
        return process.returncode, out.decode(), err.decode()

    async def ask(self, query=None, headers=None, **fields):
        response = await self.http.post("/v1/runs", json={"query": query, **fields}, headers=headers)
        assert response.status_code == 200, response.text
        return response.json()

    async def state(self, run_id):
        return (await self.http.get(f"/v1/runs/{run_id}")).json()

    async def ended(self, run_id):
        return (await self.events(run_id))[-1]["data"]["state"]

    async def events(self, run_id, **headers):
        response = await self.http.get(f"/v1/runs/{run_id}/events", headers=headers)
        blocks = [block for block in response.text.split("\n\n") if block and not block.startswith(":")]
        events = [dict(line.split(": ", 1) for line in block.split("\n")) for block in blocks]
        return [event | {"data": json.loads(event["data"])} for event in events]

    def chat_stream(self, question, **fields):
        body = {"model": "moot", "messages": [{"role": "user", "content": question}], "stream": True}
        return self.http.stream("POST", "/v1/chat/completions", json=body | fields)

    async def stored(self, run_id):
        """The run's subjects in the log, without their common start."""
        start = f"moot.v1.{run_id}."
        return [r.subject.removeprefix(start) async for r in self.host.log.records.scan(f"{start}>", 1)]

    async def _keep(self, context):
        """Enters and leaves the context in one task, as FastStream requires."""
        started, stopping = asyncio.get_running_loop().create_future(), asyncio.Event()

        async def keep():
            async with context as host:
                started.set_result(host)
                await stopping.wait()

        task = asyncio.create_task(keep())
        await asyncio.wait([task, started], return_when=asyncio.FIRST_COMPLETED)
        host = started.result() if started.done() else task.result()
        self.host = self.host or host

        async def stop(grace=0):
            host.grace = grace
            stopping.set()
            await task

        self._stack.push_async_callback(stop)
        return stop


async def chunks(response):
    """The JSON events of a chat stream."""
    async for line in response.aiter_lines():
        if line.startswith("data: {"):
            yield json.loads(line.removeprefix("data: "))


def text_of(events, field="content"):
    return "".join(c["delta"].get(field, "") for event in events for c in event.get("choices", ()))


def _show_waits():
    """A shutdown that hangs leaves nothing on any thread's stack."""
    for task in asyncio.all_tasks():
        waiting, places = task.get_coro(), []
        while frame := getattr(waiting, "cr_frame", None):
            places.append(f"{frame.f_code.co_qualname}:{frame.f_lineno}")
            waiting = waiting.cr_await
        print(" > ".join(places), file=sys.stderr, flush=True)


async def _end(process):
    if process.returncode is None:
        process.kill()
    await process.wait()
