"""Delivers ingest jobs, with heartbeats, until each is done. A job is never given up."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import get_args

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api
from opentelemetry.trace import SpanKind

from moot_contracts.sources import JOBS, IngestJob, Lane
from moot_runtime.errors import MootError
from moot_runtime.log import topology
from moot_runtime.observing import telemetry
from moot_runtime.settings.schema import Delivery
from moot_runtime.sources import records
from moot_runtime.sources.catalog import Catalog
from moot_runtime.sources.jobs import Jobs
from moot_runtime.worker.puller import Puller

logger = logging.getLogger(__name__)

_SLOTS = 2
_LONGEST_PAUSE = 30
_SWEEP_EVERY = 3600


class JobWorker:
    def __init__(
        self, connection: Client, delivery: Delivery, handle: Callable[[IngestJob], Awaitable[None]]
    ) -> None:
        self._catalog = Catalog(connection)
        self._jobs = Jobs(connection)
        self._delivery = delivery
        self._handle = handle
        config = api.ConsumerConfig(
            ack_policy=api.AckPolicy.EXPLICIT, ack_wait=delivery.ack_wait, max_ack_pending=-1
        )
        configs = [
            config.evolve(durable_name=f"ingest_{lane}", filter_subject=f"{JOBS}.{lane}.>")
            for lane in get_args(Lane)
        ]
        self._pullers = [Puller(connection, each, _SLOTS, self._settle, topology.JOBS) for each in configs]

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """On exit, jobs in hand go back to the queue; what they had stored is not done again."""
        await asyncio.gather(*(puller.declare() for puller in self._pullers))
        loops = [self._beat(), self._sweep(), *(puller.pull() for puller in self._pullers)]
        tasks = [asyncio.create_task(loop) for loop in loops]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            await asyncio.gather(*(puller.finish(0) for puller in self._pullers))

    async def _settle(self, message: Msg) -> None:
        job = IngestJob.model_validate_json(message.data)
        pause: float | None = 0
        try:
            name, parent = f"{job.action} sources", message.headers or {}
            with telemetry.span(name, SpanKind.CONSUMER, {}, service="ingest", parent=parent):
                await self._handle(job)
            pause = None
        except Exception as error:
            pause = min(self._delivery.backoff * 2 ** min(message.metadata.num_delivered, 20), _LONGEST_PAUSE)
            expected = isinstance(error, MootError | nats.errors.Error)
            logger.warning("ingest will try %s again: %s", message.subject, error, exc_info=not expected)
            await self._explain(job, str(error if expected else MootError.unexpected(error)))
        finally:
            with contextlib.suppress(nats.errors.Error):
                await (message.ack() if pause is None else message.nak(pause))

    async def _explain(self, job: IngestJob, reason: str) -> None:
        with contextlib.suppress(nats.errors.Error):
            await self._catalog.update_all(job, lambda record, _: records.delayed(record, reason))

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(self._delivery.ack_wait / 3)
            with contextlib.suppress(nats.errors.Error):
                for message in [message for puller in self._pullers for message in puller.jobs.values()]:
                    await message.in_progress()

    async def _sweep(self) -> None:
        while True:
            with contextlib.suppress(nats.errors.Error):
                await self._jobs.erase_orphans()
            await asyncio.sleep(_SWEEP_EVERY)
