"""Composes a process: some services, perhaps the gateway, and the signals that stop them."""

import asyncio
import contextlib
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Sequence

from moot import catalogue
from moot.garbage import settle_in
from moot_runtime.embeddings import Embedder
from moot_runtime.errors import SetupError
from moot_runtime.host import Host
from moot_runtime.settings import Settings


@contextlib.asynccontextmanager
async def hosting(
    settings: Settings,
    nats_url: str,
    names: Sequence[str],
    listener: socket.socket | None = None,
    *,
    warm: bool = True,
    alone: bool = False,
) -> AsyncIterator[Host]:
    """`warm` loads the models before taking work. `alone` says that no other process is on the bus yet."""
    async with contextlib.AsyncExitStack() as stack:
        host = await stack.enter_async_context(Host.connect(settings, nats_url, owns_topology=bool(listener)))
        embedder = Embedder()
        services = catalogue.build(host, names, embedder)
        if listener and settings.experts_on_demand:
            experts = [f"expert.{name}" for name in settings.enabled_experts]
            await host.expect(catalogue.build(host, experts, embedder))
        if warm:
            await host.models.warm(model for service in services for model in service.models)
            if any(service.embeds for service in services):
                with contextlib.suppress(SetupError):  # the planner says so, and routes without it
                    await embedder.embed([""])
            await asyncio.gather(*(service.warm() for service in services if service.warm))
        await stack.enter_async_context(host.running(services, roll_call=not alone))
        if listener:
            from moot_gateway.app import serving

            await stack.enter_async_context(serving(host, listener))
        yield host


async def until_signalled(host: Host, serving: str) -> None:
    """SIGTERM lets work in hand finish. Ctrl-C hands it back to the log at once; a second one exits."""
    settle_in()
    received: asyncio.Queue[signal.Signals] = asyncio.Queue()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, received.put_nowait, number)
    print(f"Moot is serving {serving}", file=sys.stderr, flush=True)  # not before a signal would be heeded
    if await received.get() == signal.SIGINT:
        host.grace = 0
    loop.add_signal_handler(signal.SIGINT, os._exit, 130)
