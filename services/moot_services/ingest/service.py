"""The ingest service. It belongs to no run: its work comes from a queue of its own."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator
from functools import partial

from moot_contracts.values import Value
from moot_runtime.calls import Responder
from moot_runtime.library.access import SEARCH
from moot_runtime.library.search import Searcher
from moot_runtime.node import Resources, Service
from moot_runtime.sources.jobs import PING
from moot_runtime.sources.working import JobWorker
from moot_runtime.system.locks import try_lock
from moot_services.ingest.applying import Applier

logger = logging.getLogger(__name__)

_POLL = 0.2


def build(name: str, resources: Resources) -> Service:
    lifespan = _working if resources.settings.chroma_url else _taking_turns
    return Service(name, (), lifespan=partial(lifespan, resources))


async def _pong(ping: Value) -> Value:
    return ping


@contextlib.asynccontextmanager
async def _working(resources: Resources) -> AsyncIterator[None]:
    async with (
        contextlib.aclosing(Searcher(resources)) as searcher,
        contextlib.aclosing(Applier(resources, searcher)) as applier,
        resources.calls.serving(Responder(SEARCH, searcher.search)),
        resources.calls.serving(Responder(PING, _pong)),
        JobWorker(resources.connection, resources.settings.delivery, applier.apply).running(),
    ):
        yield


@contextlib.asynccontextmanager
async def _taking_turns(resources: Resources) -> AsyncIterator[None]:
    """Chroma on disk has room for one process, so further replicas stand by until that one has gone."""
    path = resources.settings.data_dir / "ingest.lock"

    async def stand_by() -> None:
        while not (lock := try_lock(path)):  # noqa: ASYNC110
            await asyncio.sleep(_POLL)
        with lock:
            async with _working(resources):
                await asyncio.Event().wait()

    if lock := try_lock(path):
        with lock:
            async with _working(resources):
                yield
        return
    logger.warning("Another ingest service uses %s, so this one stands by.", path.parent)
    standing = asyncio.create_task(stand_by())
    try:
        yield
    finally:
        standing.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await standing
