"""How the SDK's client reaches a configured server."""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import anyio
import httpx2
from anyio.streams.memory import MemoryObjectReceiveStream, MemoryObjectSendStream
from mcp.client.stdio import get_default_environment
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage
from mcp_types import jsonrpc_message_adapter

from moot_runtime.settings.tools import ServerSettings
from moot_runtime.system.children import Child
from moot_services.tools.catalog import ToolFailed

_LONGEST_MESSAGE = 16 * 2**20
_SECONDS_TO_EXIT = 1

logger = logging.getLogger(__name__)


@asynccontextmanager
async def over_http(url: str, server: ServerSettings) -> AsyncIterator[Any]:
    headers = {header: _secret(variable) for header, variable in server.headers_env.items()}
    if server.api_key_env:
        headers["Authorization"] = f"Bearer {_secret(server.api_key_env)}"
    async with (
        httpx2.AsyncClient(headers=headers, timeout=None) as http,
        streamable_http_client(url, http_client=http, keep_open_on_network_error=True) as streams,
    ):
        yield streams


@asynccontextmanager
async def over_stdio(server: ServerSettings, on_exit: Callable[[], None]) -> AsyncIterator[Any]:
    """The SDK's own stdio transport would leave a busy server running when Moot is killed."""
    environment = get_default_environment() | server.env | {name: _secret(name) for name in server.pass_env}
    pipe = asyncio.subprocess.PIPE
    child = await Child.start(
        server.command, stdin=pipe, stdout=pipe, env=environment, cwd=server.cwd, limit=_LONGEST_MESSAGE
    )
    stdin, stdout = child.process.stdin, child.process.stdout
    assert stdin and stdout
    received, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    outgoing, to_send = anyio.create_memory_object_stream[SessionMessage]()
    pumps = [
        asyncio.create_task(_read(stdout, received, on_exit)),
        asyncio.create_task(_write(to_send, stdin)),
    ]
    try:
        with incoming, outgoing:
            yield incoming, outgoing
    finally:
        for pump in pumps:
            pump.cancel()
        stdin.close()
        try:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(child.process.wait(), _SECONDS_TO_EXIT)
        finally:
            await child.stop()


async def _read(
    stdout: asyncio.StreamReader,
    received: MemoryObjectSendStream[SessionMessage | Exception],
    on_exit: Callable[[], None],
) -> None:
    # The ValueError is that of a line over the limit, after which the stream cannot be trusted.
    with received, contextlib.suppress(ValueError, OSError, anyio.BrokenResourceError):
        async for line in stdout:
            try:
                message = jsonrpc_message_adapter.validate_json(line, by_name=False)
            except ValueError:
                logger.warning("An MCP server wrote a line that is not JSON-RPC; it is ignored")
            else:
                await received.send(SessionMessage(message))
    on_exit()


async def _write(to_send: MemoryObjectReceiveStream[SessionMessage], stdin: asyncio.StreamWriter) -> None:
    with to_send, contextlib.suppress(OSError):
        async for item in to_send:
            stdin.write(item.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")
            await stdin.drain()


def _secret(variable: str) -> str:
    value = os.environ.get(variable, "").strip()
    if not value:
        raise ToolFailed(f"the environment variable {variable} is not set")
    return value
