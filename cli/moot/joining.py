"""Finds the bus that a command is to join, and tries it before anything depends on it."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

import nats.errors
from nats.aio.client import Client

from moot.presence import DataDir
from moot_runtime.errors import Unreachable
from moot_runtime.log import topology
from moot_runtime.settings import Settings

logger = logging.getLogger(__name__)


def bus_of(settings: Settings) -> str | None:
    if settings.nats_url:
        return settings.nats_url.get_secret_value()
    server = DataDir(settings.data_dir).address()
    return server.nats_url if server else None


def places(url: str) -> str:
    """The servers, without their credentials."""
    return ", ".join(each.rpartition("@")[2].rpartition("//")[2] for each in url.split(","))


@contextlib.asynccontextmanager
async def visit(url: str) -> AsyncIterator[Client]:
    """A connection that is not kept up. Any fault of the bus, in the block too, is raised as Unreachable."""
    faults: list[Exception] = []

    async def remember(error: Exception) -> None:
        faults.append(error)

    connection = Client()
    try:
        await connection.connect(
            url.split(","),
            error_cb=remember,
            max_reconnect_attempts=1,
            reconnect_time_wait=0,
            connect_timeout=3,
        )
        try:
            yield connection
        finally:
            await connection.close()
    except (OSError, ValueError, nats.errors.Error) as error:
        # A server that refuses a login hangs up, and on some tries the reset overtakes its reason.
        refusals = [fault for fault in (error, *faults) if "Authorization" in str(fault)]
        cause = (refusals or faults or [error])[-1]
        said = "its URL is not valid" if isinstance(cause, ValueError) else str(cause) or "no reply"
        raise Unreachable(f"Cannot use NATS with JetStream at {places(url)}: {said}") from None


async def await_bus(settings: Settings, url: str) -> None:
    """Until the streams exist. A new cluster takes connections some time before it can store anything."""
    said = ""
    while True:
        try:
            async with visit(url) as connection:
                return await topology.declare(connection.jetstream(), settings.store, update=False)
        except Unreachable as error:
            if said != (said := str(error)):
                logger.warning("Waiting. %s", said)
        await asyncio.sleep(1)
