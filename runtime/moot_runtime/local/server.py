"""Starts llama.cpp when it is first needed. Processes that share a data directory share one."""

import asyncio
import contextlib
import hashlib
import json
import os
import sys
from pathlib import Path
from typing import BinaryIO

import httpx

from moot_runtime.errors import ModelError, SetupError
from moot_runtime.local import weights
from moot_runtime.system.children import Child
from moot_runtime.system.locks import try_lock

# OpenMP's threads otherwise spin for so long that one busy neighbour slows the model many times over.
BRIEF_SPINNING = {"GOMP_SPINCOUNT": "3000"}


class LocalServer:
    def __init__(self, source: str, context: int, slots: int, data_dir: Path) -> None:
        self._source = source
        self._size = [str(context), str(slots)]
        name = hashlib.sha256(f"{source} {context} {slots}".encode()).hexdigest()[:12]
        self._stem = data_dir / f"llama-{name}"
        self._child: Child | None = None
        self._finding: asyncio.Task[dict[str, str]] | None = None

    async def address(self) -> dict[str, str]:
        """`api_base` and `api_key`. A caller that gives up leaves the model loading for the next."""
        if self._finding is None or self._finding.done():
            self._finding = asyncio.create_task(self._find())
        return await asyncio.shield(self._finding)

    async def takes_tools(self) -> bool:
        """llama.cpp accepts tools for any model, and leaves them out if its chat template has none."""
        address = await self.address()
        headers = {"Authorization": f"Bearer {address['api_key']}"}
        with contextlib.suppress(httpx.HTTPError, ValueError, KeyError):  # the call itself will tell
            async with httpx.AsyncClient(trust_env=False, headers=headers) as http:
                properties = await http.get(f"{address['api_base'].removesuffix('/v1')}/props")
            return bool(properties.json()["chat_template_caps"]["supports_tools"])
        return True

    async def stop(self) -> None:
        if self._finding:
            self._finding.cancel()
            await asyncio.gather(self._finding, return_exceptions=True)
        if self._child:
            await self._child.stop()

    async def _find(self) -> dict[str, str]:
        address, started = self._stem.with_suffix(".json"), False
        while True:
            # The child holds the lock for as long as it lives, so a free lock means that there is none.
            if lock := try_lock(self._stem.with_suffix(".lock")):
                with lock:
                    address.unlink(missing_ok=True)
                    if started:
                        raise ModelError(f"llama.cpp could not load {self._source}: {self._last_words()}")
                    await self._start(lock, address)
                    started = True
            with contextlib.suppress(FileNotFoundError):
                found: dict[str, str] = json.loads(address.read_text())
                return found
            await asyncio.sleep(0.05)

    async def _start(self, lock: BinaryIO, address: Path) -> None:
        try:
            file = await asyncio.to_thread(weights.prepare, self._source)
        except SetupError as error:
            raise ModelError(str(error)) from error
        command = [
            sys.executable,
            "-P",
            "-m",
            "moot_runtime.local.llama",
            str(file),
            *self._size,
            str(address),
        ]
        with self._stem.with_suffix(".log").open("wb") as log:
            self._child = await Child.start(
                command, pass_fds=[lock.fileno()], stdout=log, stderr=log, env=BRIEF_SPINNING | os.environ
            )

    def _last_words(self) -> str:
        lines = self._stem.with_suffix(".log").read_text(errors="replace").splitlines()
        return next((line for line in lines if "error" in line.lower()), "it exited, perhaps out of memory")
