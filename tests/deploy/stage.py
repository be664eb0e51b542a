"""Runs workloads as local processes. Each has a loopback address of its own, so ports stay as written."""

import asyncio
import contextlib
import os
import random
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import pytest

from moot.bus import find_program
from tests.support.deployment import eventually


@dataclass
class Image:
    entrypoint: list
    command: list = field(default_factory=list)
    env: dict = field(default_factory=dict)


class Stage:
    """`images` says how to run each image. `elsewhere` maps text in the settings to a stand-in's."""

    def __init__(self, folder, workloads, images=(), elsewhere=()):
        if sys.platform != "linux":
            pytest.skip("only Linux answers at every loopback address")
        network = f"127.{random.randrange(1, 255)}.{random.randrange(256)}"
        self.workloads = {each.name: each for each in workloads}
        self.addresses = {name: f"{network}.{n}" for n, name in enumerate(self.workloads, 1)}
        self.hosts = {host: self.addresses[each.name] for each in workloads for host in each.hosts}
        self.processes = {}
        self.http = httpx.AsyncClient(trust_env=False, timeout=10)
        self.folder = folder
        nats = Path(os.environ.get("MOOT_TEST_NATS_SERVER") or find_program())
        self._images = {
            "nats": Image([], env={"PATH": f"{nats.parent}:{os.environ['PATH']}"}),
            **dict(images),
        }
        self._elsewhere = dict(elsewhere)

    async def aclose(self):
        await self.http.aclose()
        for process in self.processes.values():
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    def localised(self, name, text):
        for old, new in self._elsewhere.items():
            text = text.replace(old, f"\0{new}\0")
        return "".join(part if n % 2 else self._moved(name, part) for n, part in enumerate(text.split("\0")))

    def environment(self, name):
        """Also lays out its volumes."""
        workload, root = self.workloads[name], self.folder / name
        for folder in ("/home", *workload.mounts):
            (root / folder[1:]).mkdir(parents=True, exist_ok=True)
        for path, text in workload.files.items():
            (root / path[1:]).write_text(self.localised(name, text))
        image = self._images.get(workload.image, Image([])).env
        own = {key: self.localised(name, value) for key, value in (image | workload.env).items()}
        home = own.get("MOOT_DATA_DIR", str(root / "home"))
        return {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": str(root / "tmp")} | own

    async def start(self, *names):
        for name in names:
            workload = self.workloads[name]
            image = self._images[workload.image]
            self.processes[name] = await self.spawn(
                name, [*image.entrypoint, *(workload.args or image.command)]
            )

    async def spawn(self, name, command, log="log"):
        env, command = self.environment(name), [self.localised(name, word) for word in command]
        with (self.folder / name / log).open("ab") as output:
            return await asyncio.create_subprocess_exec(
                *command, env=env, cwd=env["HOME"], stdout=output, stderr=output
            )

    def log(self, name, log="log"):
        return (self.folder / name / log).read_text()

    async def healthy(self, name):
        for probe in self.workloads[name].probes:
            if isinstance(probe, list):
                if await (await self.spawn(name, probe, "probes")).wait():
                    return False
                continue
            try:
                response = await self.http.get(f"http://{self.addresses[name]}:{probe[0]}{probe[1]}")
            except httpx.TransportError:
                return False
            if not response.is_success:
                return False
        return True

    async def until_healthy(self, *names, seconds=60):
        async def settled(name):
            assert self.processes[name].returncode is None, self.log(name)
            return await self.healthy(name) or await asyncio.sleep(0.3)

        for name in names:
            await eventually(lambda name=name: settled(name), seconds)

    async def stop(self, name):
        """As a kubelet does. Returns the exit status."""
        if hook := self.workloads[name].pre_stop:
            assert await (await self.spawn(name, hook)).wait() == 0, self.log(name)
        with contextlib.suppress(ProcessLookupError):
            self.processes[name].terminate()
        return await self.processes[name].wait()

    def _moved(self, name, text):
        text = re.sub(r"0\.0\.0\.0|127\.0\.0\.1\b", self.addresses[name], text)
        text = re.sub(r"(?<=[/@])[a-z][\w.-]*(?=:\d+\b(?!\w))", lambda m: self.hosts.get(m[0], m[0]), text)
        for mount in self.workloads[name].mounts:
            if mount != "/tmp":
                text = re.sub(rf"(?<![\w/.-]){mount}\b", f"{self.folder / name}{mount}", text)
        return text
