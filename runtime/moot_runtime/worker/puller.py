"""Takes messages from a durable consumer, never more than there are free slots for."""

import asyncio
import contextlib
import json
import logging
from collections.abc import Callable, Coroutine
from typing import Any

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api

from moot_runtime.log.topology import RUNS

logger = logging.getLogger(__name__)

_REQUEST_SECONDS = 2
_EXPIRED = "408"


class Puller:
    """A message that sat in a local queue would miss its heartbeats, and be kept from idle replicas."""

    def __init__(
        self,
        connection: Client,
        config: api.ConsumerConfig,
        slots: int,
        handle: Callable[[Msg], Coroutine[Any, Any, None]],
        stream: str = RUNS,
    ) -> None:
        self.jobs: dict[asyncio.Task[None], Msg] = {}
        self._connection = connection
        self._stream = stream
        self._config = config
        self._slots = slots
        self._handle = handle
        self._inbox = connection.new_inbox()
        self._requests = 0
        self._owed = 0
        self._status: str | None = None
        self._answered = asyncio.Event()
        self._freed = asyncio.Event()

    async def declare(self) -> None:
        await self._connection.jetstream().add_consumer(self._stream, self._config)

    async def pull(self) -> None:
        """Until cancelled."""
        subscription = await self._connection.subscribe(f"{self._inbox}.*", cb=self._receive)
        task = asyncio.current_task()
        try:
            # nats-py swallows a cancellation that comes while it waits to flush.
            while not (task and task.cancelling()):
                while len(self.jobs) >= self._slots:
                    self._freed.clear()
                    await self._freed.wait()
                try:
                    await self._request(self._slots - len(self.jobs))
                except nats.errors.Error as error:
                    logger.debug("%s cannot pull: %r", self._config.durable_name, error)
                    await asyncio.sleep(0.5)
        finally:
            with contextlib.suppress(nats.errors.Error):
                await subscription.unsubscribe()

    async def finish(self, grace: float) -> None:
        """Lets jobs end by themselves for a while; those that are then cancelled hand their work back."""
        if self.jobs:
            await asyncio.wait(self.jobs, timeout=grace)
        for job in self.jobs:
            job.cancel()
        await asyncio.gather(*self.jobs, return_exceptions=True)

    async def _request(self, batch: int) -> None:
        self._requests += 1
        self._owed, self._status = batch, None
        self._answered.clear()
        await self._connection.publish(
            f"$JS.API.CONSUMER.MSG.NEXT.{self._stream}.{self._config.durable_name}",
            json.dumps({"batch": batch, "expires": _REQUEST_SECONDS * 10**9}).encode(),
            reply=f"{self._inbox}.{self._requests}",
        )
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_REQUEST_SECONDS + 0.5):
                await self._answered.wait()
        if self._owed > 0 and self._status != _EXPIRED:
            # The server restarted, the leader moved or the consumer was deleted.
            await asyncio.sleep(0.1)
            await self.declare()

    async def _receive(self, message: Msg) -> None:
        if message.subject.startswith(self._inbox):
            if message.subject == f"{self._inbox}.{self._requests}":
                self._status = (message.headers or {}).get(api.Header.STATUS)
                self._answered.set()
            return
        job = asyncio.create_task(self._handle(message))
        self.jobs[job] = message
        job.add_done_callback(self._release)
        self._owed -= 1
        if self._owed <= 0:
            self._answered.set()

    def _release(self, job: asyncio.Task[None]) -> None:
        del self.jobs[job]
        self._freed.set()
        if not job.cancelled() and (error := job.exception()):
            logger.error("%s dropped a delivery", self._config.durable_name, exc_info=error)
