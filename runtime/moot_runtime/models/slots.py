"""A back end's limit on calls at once, held across every process by a JetStream consumer.

A caller adds a ticket to a work queue and pulls any one. The consumer lets out no more unacknowledged tickets
than the limit, and takes back those of a process that has died. Spare tickets do no harm.
"""

import asyncio
import contextlib
import hashlib
import json
import logging
from collections.abc import AsyncIterator

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api

from moot_runtime.log.topology import SLOTS, SLOTS_SUBJECT

logger = logging.getLogger(__name__)

_REQUEST_SECONDS = 2


class Slots:
    def __init__(self, connection: Client, back_end: str, count: int, ack_wait: float) -> None:
        self._connection = connection
        self._name = hashlib.sha256(back_end.encode()).hexdigest()[:16]
        self._config = api.ConsumerConfig(
            durable_name=self._name,
            filter_subject=f"{SLOTS_SUBJECT}.{self._name}",
            ack_policy=api.AckPolicy.EXPLICIT,
            ack_wait=ack_wait,
            max_ack_pending=count,
        )
        self._beat_every = ack_wait / 3
        self._here = asyncio.Semaphore(count)
        self._waiting: list[asyncio.Future[Msg]] = []
        self._inbox: str | None = None
        self._opening = asyncio.Lock()

    @contextlib.asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        async with self._here:
            turn: asyncio.Future[Msg] = asyncio.get_running_loop().create_future()
            self._waiting.append(turn)
            beating = asyncio.create_task(self._beat(turn))
            try:
                await self._wait_for(turn)
                yield
            finally:
                beating.cancel()
                if turn.done():
                    await _give_back(turn.result())
                else:
                    self._waiting.remove(turn)

    async def _wait_for(self, turn: asyncio.Future[Msg]) -> None:
        again = False
        while not turn.done():
            try:
                await self._ask(declare=again)
            except nats.errors.Error as error:
                logger.debug("Cannot ask for a slot just now: %r", error)
            await asyncio.wait([turn], timeout=_REQUEST_SECONDS)
            again = True

    async def _ask(self, *, declare: bool) -> None:
        async with self._opening:
            if declare or not self._inbox:
                await self._connection.jetstream().add_consumer(SLOTS, self._config)
            if not self._inbox:
                inbox = self._connection.new_inbox()
                await self._connection.subscribe(inbox, cb=self._receive)
                self._inbox = inbox
        await self._connection.publish(f"{SLOTS_SUBJECT}.{self._name}")
        request = json.dumps({"batch": 1, "expires": _REQUEST_SECONDS * 10**9}).encode()
        await self._connection.publish(
            f"$JS.API.CONSUMER.MSG.NEXT.{SLOTS}.{self._name}", request, self._inbox
        )

    async def _receive(self, ticket: Msg) -> None:
        if ticket.subject == self._inbox:
            return  # a request has expired
        if self._waiting:
            self._waiting.pop(0).set_result(ticket)
        else:
            await _give_back(ticket)

    async def _beat(self, turn: asyncio.Future[Msg]) -> None:
        while True:
            await asyncio.sleep(self._beat_every)
            if turn.done():
                with contextlib.suppress(nats.errors.Error):
                    await turn.result().in_progress()


async def _give_back(ticket: Msg) -> None:
    with contextlib.suppress(nats.errors.Error):
        await ticket.ack()
