"""`moot serve` on an empty data directory, with the model that MOOT_MODEL names or else the default."""

import asyncio
import contextlib
import os
import statistics
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from pathlib import Path

from tests.support.deployment import Deployment
from tests.support.model_server import ModelServer

FRESH = {"Cache-Control": "no-store, no-cache"}


@contextlib.asynccontextmanager
async def served(
    config: dict | None = None, *, scripted: bool = False, services: Sequence[str] = ()
) -> AsyncIterator[Deployment]:
    """With `services`, only those run, in this process."""
    with tempfile.TemporaryDirectory() as folder, ModelServer() as stand_in:
        async with contextlib.aclosing(Deployment(Path(folder), stand_in)) as moot:
            moot.config = (moot.config if scripted else {}) | (config or {})
            if not scripted:
                moot.env |= {k: v for k, v in os.environ.items() if k in ("MOOT_MODEL", "MOOT_API_BASE")}
            moot.http.timeout = 3600
            await (moot.start(*services) if services else moot.spawn("serve", "--port", "0"))
            yield moot


async def each(work: Callable[[dict], Awaitable[dict]], rows: Iterable[dict], at_once: int) -> list[dict]:
    slots = asyncio.Semaphore(at_once)

    async def one(row: dict) -> dict:
        async with slots:
            return await work(row)

    return await asyncio.gather(*map(one, rows))


def mean(values: Sequence[float]) -> str:
    """With its 95% interval. Give it the differences row by row for a paired one."""
    margin = 1.96 * statistics.stdev(values) / len(values) ** 0.5
    middle = statistics.fmean(values)
    return f"{middle:.3f} ({middle - margin:.3f} to {middle + margin:.3f})"
