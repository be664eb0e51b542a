"""Runs services in this process: the connection, the workers, and an orderly stop."""

import asyncio
import contextlib
import logging
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import nats.errors
from faststream import FastStream
from faststream.nats import NatsBroker
from nats.aio.client import Client
from nats.aio.msg import Msg

from moot_contracts import subjects
from moot_contracts.hints import Presence
from moot_contracts.messages import Ended
from moot_runtime.calls import Calls
from moot_runtime.errors import SetupError
from moot_runtime.log import topology
from moot_runtime.log.archive import Archive
from moot_runtime.log.runlog import RunLog
from moot_runtime.models.pool import Models
from moot_runtime.node import Service
from moot_runtime.observing import telemetry
from moot_runtime.roster import ANNOUNCE_EVERY, Roster
from moot_runtime.settings import Settings
from moot_runtime.worker.endings import Endings
from moot_runtime.worker.holding import Holding
from moot_runtime.worker.job import Workshop
from moot_runtime.worker.loop import Worker

logger = logging.getLogger(__name__)

_CONNECT_SECONDS = 8


class _Broker(NatsBroker):
    async def stop(self, *cause: Any) -> None:
        """A connection that is down cannot be drained, and left open it would keep the process alive."""
        connection = self.connection
        try:
            await super().stop(*cause)
        except nats.errors.Error:
            with contextlib.suppress(OSError, RuntimeError):  # from sending what it had kept back
                await connection.close()


class Host:
    """Made by `Host.connect`."""

    def __init__(self, settings: Settings, broker: NatsBroker, connection: Client) -> None:
        self.settings = settings
        self.connection = connection
        self.log = RunLog(connection)
        self.archive = Archive(self.log, settings.store.retention)
        self.models = Models(settings, connection)
        self.roster = Roster()
        self.calls = Calls(connection)
        self.grace = settings.delivery.grace
        """How long work in hand may take once the host is told to stop."""
        self.deserted = False
        """It stops because its clients have left, though it may not yet have seen their streams close."""
        self._stop_at: float | None = None
        self._broker = broker
        self._shop = Workshop(self.log, self.archive, self.models, Endings(), Holding(), settings.delivery)
        self._replica = secrets.token_hex(6)
        self._services: list[Service] = []

    @classmethod
    @asynccontextmanager
    async def connect(cls, settings: Settings, url: str, *, owns_topology: bool) -> AsyncIterator[Host]:
        faults: list[Exception] = []

        async def remember(error: Exception) -> None:
            faults[:] = [error]

        broker = _Broker(
            url.split(","), max_reconnect_attempts=-1, reconnect_time_wait=1, error_cb=remember, logger=None
        )
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                host = cls(settings, broker, await broker.connect())
                await topology.declare(host.connection.jetstream(), settings.store, update=owns_topology)
        except (TimeoutError, OSError, nats.errors.Error) as error:
            place = urlsplit(url.split(",")[0]).netloc.rpartition("@")[2]
            cause = str(error) or str(faults[0] if faults else "no reply")
            raise SetupError(f"Cannot use NATS with JetStream at {place}: {cause}") from None
        await host._subscribe()
        with telemetry.exporting():
            async with FastStream(broker, logger=None), contextlib.aclosing(host.models):
                yield host

    @asynccontextmanager
    async def running(self, services: Sequence[Service], *, roll_call: bool = True) -> AsyncIterator[None]:
        """`roll_call` has the roster wait a moment for services in other processes to speak up."""
        stopping = asyncio.Event()
        async with AsyncExitStack() as stack:
            for service in services:
                await stack.enter_async_context(service.lifespan())
                for responder in service.responders:
                    await stack.enter_async_context(self.calls.serving(responder))
            self._services += services
            await self._announce(services)
            await self.connection.publish(subjects.ROLL_CALL)
            if roll_call:
                self.roster.called()
            await stack.enter_async_context(self._shop.timers.running())
            for service in services:
                for node in service.nodes:
                    worker = Worker(self.connection, service.name, node, self._shop)
                    await stack.enter_async_context(worker.running(stopping, self.grace_left))
            announcing = asyncio.create_task(self._keep_announcing(services))
            try:
                yield
            finally:
                announcing.cancel()
                self._services = [service for service in self._services if service not in services]
                stopping.set()
                await self._announce(services, leaving=True)

    async def expect(self, services: Sequence[Service]) -> None:
        """Makes the consumers of services that may not be running, so that their backlog can be seen."""
        for service in services:
            for node in service.nodes:
                await Worker(self.connection, service.name, node, self._shop).declare()

    def grace_left(self) -> float:
        """The first call starts the clock, so that the gateway and the workers share one grace period."""
        self._stop_at = self._stop_at or time.monotonic() + self.grace
        return max(0, self._stop_at - time.monotonic())

    async def _subscribe(self) -> None:
        @self._broker.subscriber(subjects.ROSTER, no_reply=True)
        async def hear(presence: Presence) -> None:
            self.roster.hear(presence)

        @self._broker.subscriber(subjects.ROLL_CALL, no_reply=True)
        async def answer_roll_call() -> None:
            await self._announce(self._services)

        # Straight on nats-py: it comes once a run, and must be seen before the replies that follow it.
        async def ended(message: Msg) -> None:
            run_id = subjects.locate(message.subject)[0]
            self.log.recent.ended(run_id)
            self._shop.endings.announce(run_id)
            await self._shop.timers.ended(run_id)

        await self.connection.subscribe(subjects.live(subjects.pattern(Ended.stage)), cb=ended)
        await self.connection.flush()
        self.log.recent.listening()

    async def _keep_announcing(self, services: Sequence[Service]) -> None:
        while True:
            await asyncio.sleep(ANNOUNCE_EVERY)
            await self._announce(services)

    async def _announce(self, services: Sequence[Service], *, leaving: bool = False) -> None:
        for service in services:
            offer = service.offer() if service.offer else None
            presence = Presence(service=service.name, replica=self._replica, offer=offer, leaving=leaving)
            self.roster.hear(presence)
            with contextlib.suppress(nats.errors.Error):
                await self._broker.publish(presence, subjects.ROSTER)
