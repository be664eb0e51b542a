"""How a temporary server ends: when its last client has left, and with none of their runs left open."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import nats.errors
from nats.aio.msg import Msg

from moot.presence import DataDir
from moot_contracts import subjects
from moot_contracts.messages import Asked
from moot_runtime import flow
from moot_runtime.host import Host

_POLL = 0.03


class Desertion:
    def __init__(self, directory: DataDir, held: contextlib.ExitStack, *, owns_every_run: bool) -> None:
        self._directory = directory
        self._held = held
        self._owns_every_run = owns_every_run
        self._deserted = False

    async def wait(self, host: Host) -> None:
        while not (lock := self._directory.lock_out_clients()):  # noqa: ASYNC110
            await asyncio.sleep(_POLL)
        self._held.enter_context(lock)
        self._deserted, host.grace = True, 0

    @contextlib.asynccontextmanager
    async def tidying(self, host: Host) -> AsyncIterator[None]:
        """A killed client's lock can go before its stream does, and a stopping gateway cancels nothing."""
        if not self._owns_every_run:
            yield
            return
        asked: list[str] = []

        async def hear(message: Msg) -> None:
            asked.append(subjects.locate(message.subject)[0])

        hearing = await host.connection.subscribe(subjects.live(subjects.pattern(Asked.stage)), cb=hear)
        yield
        if self._deserted:
            with contextlib.suppress(nats.errors.Error):
                await hearing.drain()  # type: ignore[no-untyped-call]
                for run_id in asked:
                    ended = await host.log.records.last(flow.terminal(run_id))
                    if not ended and (question := await host.log.get(Asked, run_id)):
                        await host.archive.cancel(question.run)
