"""A server that the branch stays connected to, across its crashes."""

import asyncio
import importlib
import logging
from typing import TYPE_CHECKING, Any

from moot_runtime.settings.tools import ServerSettings
from moot_services.tools.catalog import Tool, ToolFailed, ToolReply

if TYPE_CHECKING:
    from moot_services.tools.session import Session

_SECONDS_BETWEEN_LISTINGS = 60
_SECONDS_TO_CLOSE = 3

logger = logging.getLogger(__name__)


class Connection:
    def __init__(self, name: str, server: ServerSettings, timeout: float) -> None:
        self.name, self.server = name, server
        self.tools: list[Tool] = []
        """As last listed. They stay while the server is down, so that a call reconnects."""
        self.problem: str | None = None
        self.tried = asyncio.Event()
        """Set once the first listing has ended, well or badly."""
        self._timeout = server.timeout or timeout
        self._sessions: list[Session] = []

    async def refresh(self) -> None:
        """Lists the tools, which also proves the connection, or replaces one that has gone stale."""
        was_open = bool(self._sessions) and self._sessions[-1].usable and self.tried.is_set()
        try:
            self.tools, self.problem = await (await self._session()).tools(), None
        except ToolFailed as error:
            if was_open:
                return await self.refresh()
            self.problem = f"The MCP server {self.name} is not available: {error}."
            raise ToolFailed(self.problem) from error
        finally:
            self.tried.set()
        return None

    async def call(self, tool: str, arguments: dict[str, Any]) -> ToolReply:
        """Sends the call once, whatever happens."""
        try:
            return await (await self._session()).call(tool, arguments)
        except ToolFailed as error:
            raise ToolFailed(f"The call of {tool} on the MCP server {self.name} failed: {error}.") from error

    async def keep_listed(self) -> None:
        pause = 1
        while True:
            try:
                await self.refresh()
                pause = _SECONDS_BETWEEN_LISTINGS
            except ToolFailed as error:
                logger.warning("%s", error)
                pause = min(2 * pause, _SECONDS_BETWEEN_LISTINGS)
            await asyncio.sleep(pause)

    async def close(self) -> None:
        for session in self._sessions:
            session.retire()
        if holders := [session.holder for session in self._sessions]:
            await asyncio.wait(holders, timeout=_SECONDS_TO_CLOSE)
            for holder in holders:
                holder.cancel()
            await asyncio.wait(holders)

    async def _session(self) -> Session:
        if not self._sessions:
            # The SDK takes a second to import, which must neither delay start-up nor stall the event loop.
            await asyncio.to_thread(importlib.import_module, "moot_services.tools.session")
        from moot_services.tools.session import Session

        if not self._sessions or not self._sessions[-1].usable:
            closing = [session for session in self._sessions if not session.holder.done()]
            self._sessions = [*closing, Session(self.name, self.server, self._timeout)]
        return self._sessions[-1]
