"""Everything in one process, as the data directory's one server."""

import asyncio
import contextlib
import sys
from typing import BinaryIO

from moot import bus, catalogue
from moot.downloads import fetch_models
from moot.hosting import hosting, until_signalled
from moot.interrupts import interruptible
from moot.presence import Address, DataDir
from moot_gateway.app import bind, url_of
from moot_runtime.errors import SetupError
from moot_runtime.host import Host
from moot_runtime.observing import logs
from moot_runtime.settings import Settings

_POLL = 0.03


async def serve(settings: Settings, address: str, port: int, *, temporary: bool) -> None:
    """A temporary server loads models only when they are needed, and stops when its clients have left."""
    logs.to_stderr(settings)
    directory = DataDir(settings.data_dir)
    async with contextlib.AsyncExitStack() as stack:
        held = stack.enter_context(contextlib.ExitStack())  # locks, let go last
        if not (lock := directory.try_to_serve() if temporary else await _take_over(directory)):
            return
        held.enter_context(lock)
        listener = stack.enter_context(bind(settings, address, port))
        if settings.nats_url:
            nats_url = settings.nats_url.get_secret_value()
        else:
            nats_url = await stack.enter_async_context(bus.embedded(settings.data_dir))
        if not temporary:
            with interruptible():
                fetch_models(settings)
        names, alone = catalogue.names(settings), temporary and not settings.nats_url
        host = await stack.enter_async_context(
            hosting(settings, nats_url, names, listener, warm=not temporary, alone=alone)
        )
        url, model = url_of(listener), settings.model("default").name
        directory.announce(Address(url=url, nats_url=nats_url, model=model, temporary=temporary))
        stack.callback(directory.withdraw)
        signalled = until_signalled(host, f"{model} at {url}/v1\nIts web page is at {url}")
        ends = [signalled, *([_until_deserted(directory, host, held)] if temporary else [])]
        _, pending = await asyncio.wait(map(asyncio.create_task, ends), return_when=asyncio.FIRST_COMPLETED)
        for task in pending:
            task.cancel()


async def _take_over(directory: DataDir) -> BinaryIO:
    told = False
    while not (lock := directory.try_to_serve()):
        if (other := directory.address()) and not other.temporary:
            raise SetupError(
                f"A server at {other.url} already uses {directory.path}. Set MOOT_DATA_DIR to run another."
            )
        if other and not told:
            print(f"Waiting for the other moot commands that use {directory.path} to end.", file=sys.stderr)
            told = True
        await asyncio.sleep(_POLL)
    return lock


async def _until_deserted(directory: DataDir, host: Host, held: contextlib.ExitStack) -> None:
    while not (lock := directory.lock_out_clients()):  # noqa: ASYNC110
        await asyncio.sleep(_POLL)
    held.enter_context(lock)
    host.deserted, host.grace = True, 0
