"""Holds the timers of young runs for a moment. Most such runs end by then, and one ack settles each timer."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator

import nats.errors
from nats.aio.msg import Msg

_SECONDS = 0.5
"""A timer is held for between this and twice this."""
LONGEST = 2 * _SECONDS


class Holding:
    def __init__(self) -> None:
        self._new: dict[str, list[tuple[Msg, float]]] = {}
        self._old: dict[str, list[tuple[Msg, float]]] = {}

    def hold(self, run_id: str, delivery: Msg, delay: float) -> None:
        """Unless its run ends first, the message comes again after `delay`, which is at least LONGEST."""
        self._new.setdefault(run_id, []).append((delivery, time.monotonic() + delay))

    async def ended(self, run_id: str) -> None:
        for delivery, _ in (*self._new.pop(run_id, ()), *self._old.pop(run_id, ())):
            await reply(delivery, None)

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        ageing = asyncio.create_task(self._keep_ageing())
        try:
            yield
        finally:
            ageing.cancel()
            await self._age()
            await self._age()

    async def _keep_ageing(self) -> None:
        while True:
            await asyncio.sleep(_SECONDS)
            await self._age()

    async def _age(self) -> None:
        oldest, self._old, self._new = self._old, self._new, {}
        for timers in oldest.values():
            for delivery, due in timers:
                await reply(delivery, max(0, due - time.monotonic()))


async def reply(delivery: Msg, delay: float | None) -> None:
    """Acks, or NAKs for that long. If the reply is lost the message comes again, and the log settles it."""
    with contextlib.suppress(nats.errors.Error):
        await (delivery.ack() if delay is None else delivery.nak(delay))
