"""One life of a connection to an MCP server, on the SDK's client."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp import Client, MCPError
from mcp.shared.exceptions import ConnectionClosedError
from mcp_types import TextContent

from moot_runtime.settings.tools import BUILT_IN, ServerSettings
from moot_services.tools.catalog import ASKS_MOOT, Tool, ToolFailed, ToolReply
from moot_services.tools.transports import over_http, over_stdio

_PAGES = 100


class Session:
    def __init__(self, name: str, server: ServerSettings, timeout: float) -> None:
        self.usable = True
        self._name, self._server, self._timeout = name, server, timeout
        self._users = 0
        self._done = asyncio.Event()
        self._client: asyncio.Future[Client] = asyncio.get_running_loop().create_future()
        # The SDK's task groups must be entered and left by one task, and cancel it when they fail.
        self.holder = asyncio.create_task(self._hold())
        self.holder.add_done_callback(self._ended)

    async def tools(self) -> list[Tool]:
        """The tools that the settings allow."""
        listed, cursor = [], None
        async with self._use() as client:
            for _ in range(_PAGES):
                page = await client.list_tools(cursor=cursor)
                listed += page.tools
                if not (cursor := page.next_cursor):
                    break
            is_moot = client.server_info is not None and client.server_info.name == BUILT_IN
        return [
            Tool(self._name, tool.name, tool.description or tool.title or "", tool.input_schema)
            for tool in listed
            # A run that could ask Moot could start runs without end.
            if not (ASKS_MOOT in (tool.meta or {}) or (is_moot and tool.name == "ask"))
            and self._server.allows(tool.name)
        ]

    async def call(self, tool: str, arguments: dict[str, Any]) -> ToolReply:
        async with self._use() as client:
            result = await client.call_tool(tool, arguments)
        parts = [
            part.text if isinstance(part, TextContent) else f"({part.type} content is not shown)"
            for part in result.content
        ]
        return ToolReply("\n".join(parts), result.structured_content, result.is_error)

    def retire(self) -> None:
        """Takes no more calls, and closes once those in flight have ended."""
        self.usable = False
        if not self._users:
            self._done.set()
            if not self._client.done():
                self.holder.cancel()

    async def _hold(self) -> None:
        server = self._server
        transport = over_http(server.url, server) if server.url else over_stdio(server, self.retire)
        # Checking results would run the server's own patterns on the event loop.
        async with Client(transport, cache=None, validate_tool_results=False) as client:
            self._client.set_result(client)
            await self._done.wait()

    def _ended(self, holder: asyncio.Task[None]) -> None:
        self.usable = False
        self._fault = None if holder.cancelled() else holder.exception()

    @asynccontextmanager
    async def _use(self) -> AsyncIterator[Client]:
        self._users += 1
        try:
            async with asyncio.timeout(self._timeout):
                opening: list[asyncio.Future[Any]] = [self._client, self.holder]
                await asyncio.wait(opening, return_when=asyncio.FIRST_COMPLETED)
                if self.holder.done():
                    raise ToolFailed(_cause(self._fault))
                yield self._client.result()
        except TimeoutError:
            self.usable = False
            raise ToolFailed(f"it did not answer within {self._timeout:g} s") from None
        except (MCPError, ValueError, RuntimeError) as error:
            self.usable = False
            raise ToolFailed(_cause(error)) from error
        finally:
            self._users -= 1
            if not self.usable:
                self.retire()


def _cause(error: BaseException | None) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if error is None or isinstance(error, ConnectionClosedError):
        network = error and error.__cause__
        return f"the connection failed ({type(network).__name__})" if network else "it exited or hung up"
    return str(error)[:300] or type(error).__name__
