"""Starts the systems that are compared, each in processes and a folder of its own."""

import contextlib
import json
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

from benchmarks.speed import postgres
from moot import catalogue
from tests.support.deployment import Deployment

SERVE, APART, BARE = "moot serve", "Moot, separate processes", "bare model"
STORES = ("sqlite", "postgres", "none")

_ROOT = str(Path(__file__).parents[2])


class Sides(contextlib.AsyncExitStack):
    """All that it starts share one model server and one set of settings, with the cache off."""

    def __init__(self, model: dict | None = None) -> None:
        """`model` is the `[models.default]` table."""
        super().__init__()
        self.config = {"cache": {"enabled": False}, "limits": {"runs_in_flight": 256}}
        self.config |= {"models": {"default": model}} if model else {}
        self.sources: Path | None = None
        """A data directory, of which each system gets a copy."""
        self.examples: dict[str, str] = {}
        """A question about those sources for each branch that reads them."""

    def deployment(self) -> Deployment:
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        moot = Deployment(folder, SimpleNamespace(url=None))
        moot.config, moot.http.timeout = self.config, 3600
        self.push_async_callback(moot.aclose)
        if self.sources:
            shutil.copytree(self.sources, folder / "data", ignore=shutil.ignore_patterns("nats.json"))
        return moot

    async def serve(self) -> Deployment:
        moot = self.deployment()
        await moot.spawn("serve", "--port", "0")
        return moot

    async def apart(self) -> Deployment:
        moot = self.deployment()
        await moot.bus("data")
        for name in reversed(catalogue.names(moot.settings())):
            await moot.spawn("service", name, *(["--port", "0"] if name == catalogue.GATEWAY else []))
        return moot

    async def empty(self, processes: Sequence[Sequence[str]], *options: str) -> Deployment:
        moot = self.deployment()
        moot.settings().data_dir.mkdir(exist_ok=True)
        await moot.bus()
        for names in processes:
            await _launch(moot, "benchmarks.speed.empty_nodes", *names, *options)
        return moot

    async def langgraph(self, nodes: str, store: str, *options: str) -> Deployment:
        if store == "postgres":
            store = await self.enter_async_context(postgres.running())
        graph = self.deployment()
        await _launch(
            graph, "benchmarks.baseline", nodes, store, "--examples", json.dumps(self.examples), *options
        )
        return graph


async def _launch(deployment: Deployment, module: str, *arguments: str) -> None:
    program = [sys.executable, "-m", module]
    await deployment.spawn(*arguments, program=program, ready=" is serving", PYTHONPATH=_ROOT)
