"""Connections to real MCP servers that crash, stall and restart."""

import asyncio
import contextlib
import socket
import sys

import psutil
import pytest

from moot_runtime.errors import SetupError
from moot_runtime.settings.tools import ServerSettings
from moot_services.tools.catalog import ToolFailed
from moot_services.tools.connection import Connection
from tests.support.deployment import eventually
from tests.support.ports import free_port


@contextlib.asynccontextmanager
async def connected(**settings):
    connection = Connection("shop", ServerSettings(**settings), 30)
    try:
        yield connection
    finally:
        await connection.close()


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def test_one_process_serves_many_calls_and_sees_only_the_variables_named(shop, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "for-the-shop")
    monkeypatch.setenv("SHOP_OTHER", "not-for-the-shop")
    async with connected(**shop.settings, pass_env=["SHOP_TOKEN"]) as connection:
        replies = await asyncio.gather(*(connection.call("environment", {}) for _ in range(5)))
    assert {reply.text for reply in replies} == {"SHOP_TOKEN=for-the-shop"}
    assert [gone(pid) for pid in shop.pids] == [True]


async def test_a_stalled_call_times_out_and_its_server_is_replaced(shop):
    async with connected(**shop.settings, timeout=4) as connection:
        with pytest.raises(ToolFailed, match="did not answer within 4 s"):
            await connection.call("stock_level", {"product": "stall"})
        await eventually(lambda: all(map(gone, shop.pids)))


async def test_an_http_server_that_restarted_is_reached_again(shop):
    port = free_port()
    async with connected(url=f"http://127.0.0.1:{port}/mcp", allow=["stock_level"]) as connection:
        for _ in range(2):
            server = await asyncio.create_subprocess_exec(*shop.command, str(port))
            try:
                await eventually(lambda: listening(port))
                assert (await connection.call("stock_level", {"product": "nuts"})).text == "41 of nuts"
                with pytest.raises(ToolFailed):
                    await connection.call("stock_level", {"product": "crash"})
            finally:
                with contextlib.suppress(ProcessLookupError):
                    server.kill()
                await server.wait()
    assert shop.calls == ["nuts", "crash"] * 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"command": ["no-such-mcp-server"]}, "exited"),
        ({"command": ["true"], "pass_env": ["SHOP_UNSET"]}, "SHOP_UNSET is not set"),
        ({"command": ["true"], "cwd": "/no/such/folder"}, "No such file"),
    ],
)
async def test_a_server_that_cannot_start_is_named(settings, message):
    async with connected(**settings, allow=["*"]) as connection:
        with pytest.raises(ToolFailed, match=f"server shop is not available.*{message}"):
            await connection.refresh()


async def test_a_busy_server_does_not_outlive_a_killed_client(shop):
    program = (
        "import asyncio; from moot_services.tools.connection import Connection, ServerSettings;"
        f"shop = Connection('shop', ServerSettings(**{shop.settings!r}), 99);"
        "asyncio.run(shop.call('stock_level', {'product': 'stall'}))"
    )
    client = await asyncio.create_subprocess_exec(sys.executable, "-c", program)
    try:
        await eventually(lambda: shop.calls)
    finally:
        client.kill()
        await client.wait()
    await eventually(lambda: gone(shop.pids[0]))


@pytest.mark.parametrize(
    ("server", "message"),
    [
        ({"command": ["x"]}, "allow: Field required"),
        ({"allow": ["*"]}, "either `command`"),
        ({"command": ["x"], "allow": ["*"], "api_key_env": "KEY"}, "go with `url`"),
    ],
)
async def test_bad_settings_are_named(moot, server, message):
    moot.config["tools"] = {"servers": {"shop": server}}
    with pytest.raises(SetupError, match=message):
        moot.settings()
