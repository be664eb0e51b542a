"""One node on the bus: its consumer, its heartbeats, and the ack or NAK that settles each delivery."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Callable
from typing import Any

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api

from moot_contracts import subjects
from moot_contracts.messages import Ended
from moot_runtime import flow
from moot_runtime.node import Node
from moot_runtime.worker.holding import reply
from moot_runtime.worker.job import Job, Workshop
from moot_runtime.worker.puller import Puller

logger = logging.getLogger(__name__)


def consumer_name(service: str, node: Node[Any]) -> str:
    return f"{service.replace('.', '_')}_{node.consumes.stage}"


class Worker:
    def __init__(self, connection: Client, service: str, node: Node[Any], shop: Workshop) -> None:
        self._service = service
        self._node = node
        self._shop = shop
        # No max_deliver: the job counts attempts itself, so that giving up ends the run with a reason.
        config = api.ConsumerConfig(
            durable_name=consumer_name(service, node),
            filter_subject=node.pattern,
            ack_policy=api.AckPolicy.EXPLICIT,
            ack_wait=shop.delivery.ack_wait,
            max_ack_pending=node.held or -1,
        )
        self._puller = Puller(connection, config, node.slots, self._settle)

    async def declare(self) -> None:
        await self._puller.declare()

    @contextlib.asynccontextmanager
    async def running(self, stopping: asyncio.Event, grace: Callable[[], float]) -> AsyncIterator[None]:
        """Takes no more work once `stopping` is set. On exit, work in hand gets `grace()` seconds."""
        await self.declare()
        pulling, beating = asyncio.create_task(self._puller.pull()), asyncio.create_task(self._beat())
        stopper = asyncio.create_task(stopping.wait())
        stopper.add_done_callback(lambda _: pulling.cancel())
        try:
            yield
        finally:
            stopper.cancel()
            await asyncio.wait([pulling])
            await self._puller.finish(grace())
            beating.cancel()

    async def _settle(self, delivery: Msg) -> None:
        job = Job(self._service, self._node, self._shop, delivery)
        try:
            delay = await job.run()
        except asyncio.CancelledError:
            await reply(delivery, delay=0)
            raise
        except nats.errors.Error as error:
            logger.warning("%s will try %s again: %r", self._service, delivery.subject, error)
            delay = 1
        if delay and job.worth_holding:
            self._shop.timers.hold(subjects.locate(delivery.subject)[0], delivery, delay)
        else:
            await reply(delivery, delay)

    async def _beat(self) -> None:
        """Keeps long jobs from being redelivered, and catches an ending whose hint was lost."""
        seen: set[asyncio.Task[None]] = set()
        while True:
            await asyncio.sleep(self._shop.delivery.ack_wait / 3)
            jobs = dict(self._puller.jobs)
            with contextlib.suppress(nats.errors.Error):
                for delivery in jobs.values():
                    await delivery.in_progress()
                if self._node.consumes is not Ended:
                    await self._check({subjects.locate(jobs[job].subject)[0] for job in seen & jobs.keys()})
            seen = set(jobs)

    async def _check(self, run_ids: set[str]) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._shop.delivery.ack_wait / 3):
                for run_id in run_ids:
                    if await self._shop.log.records.last(flow.terminal(run_id)):
                        self._shop.endings.announce(run_id)
