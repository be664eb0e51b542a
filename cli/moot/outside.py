"""Runs a service that was written outside this repository, as a process of its own."""

import asyncio
import sys

from moot import joining
from moot.hosting import until_signalled
from moot_runtime.errors import SetupError
from moot_runtime.host import Host
from moot_runtime.node import Service
from moot_runtime.observing import logs
from moot_runtime.settings import load


def serve(service: Service) -> None:
    """Joins the bus as `moot service` does, and works until SIGTERM or Ctrl-C."""
    try:
        asyncio.run(_serve(service))
    except SetupError as error:
        sys.exit(f"{service.name}: {error}")


async def _serve(service: Service) -> None:
    settings = load()
    logs.to_stderr(settings)
    if not (url := joining.bus_of(settings)):
        raise SetupError("There is no bus to join. Set MOOT_NATS_URL, or start `moot serve` first.")
    async with Host.connect(settings, url, owns_topology=False) as host, host.running([service]):
        await until_signalled(host, service.name)
