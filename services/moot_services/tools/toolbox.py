"""All the servers that the branch may use."""

import asyncio
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from moot_runtime.settings.tools import BUILT_IN, ServerSettings, ToolsSettings
from moot_services.tools.catalog import Tool
from moot_services.tools.connection import Connection

_OWN_SERVER = ServerSettings(
    command=(sys.executable, "-P", "-m", "moot_services.tools.server"),
    allow=("*",),
    read_only=("*",),
    timeout=60,
)


class Toolbox:
    def __init__(self, settings: ToolsSettings) -> None:
        servers = {BUILT_IN: _OWN_SERVER, **settings.servers}
        self.connections = {
            name: Connection(name, server, settings.timeout) for name, server in servers.items()
        }
        self.own, *self.outside = self.connections.values()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[None]:
        """Waits for no server. Outside ones are listed in the background; Moot's own starts when called."""
        listings = [asyncio.create_task(connection.keep_listed()) for connection in self.outside]
        try:
            yield
        finally:
            for listing in listings:
                listing.cancel()
            await asyncio.gather(*listings, return_exceptions=True)
            await asyncio.gather(*(connection.close() for connection in self.connections.values()))

    def outside_tools(self) -> list[Tool]:
        return [tool for connection in self.outside for tool in connection.tools]

    async def own_tools(self) -> list[Tool]:
        if not self.own.tools:
            await self.own.refresh()
        return self.own.tools

    def starting(self) -> list[Connection]:
        """The servers that are still on their first try."""
        return [connection for connection in self.outside if not connection.tried.is_set()]


async def first_started(connections: Sequence[Connection]) -> None:
    waits = [asyncio.create_task(connection.tried.wait()) for connection in connections]
    try:
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for wait in waits:
            wait.cancel()
