"""Reaches a gateway: the one at MOOT_URL, else the data directory's, else one started for the purpose."""

import asyncio
import contextlib
import os
import subprocess
import sys
import time
from collections.abc import AsyncIterator

import httpx

from moot.bus import find_program
from moot.downloads import fetch_models
from moot.interrupts import interruptible
from moot.presence import Address, DataDir
from moot_runtime.errors import MootError, SetupError
from moot_runtime.settings import Settings

_POLL = 0.02
_GOODBYE_SECONDS = 10


@contextlib.asynccontextmanager
async def connect(
    settings: Settings, api_key: str | None = None, *, will_ask: bool = True
) -> AsyncIterator[httpx.AsyncClient]:
    """`api_key` defaults to MOOT_API_KEY, then to the first of MOOT_API_KEYS; an empty one sends none."""
    if api_key is None:
        api_key = os.getenv("MOOT_API_KEY") or next((s.get_secret_value() for _, s in settings.api_keys), "")
    async with contextlib.AsyncExitStack() as stack:
        url = settings.url or await stack.enter_async_context(_local_server(settings, will_ask))
        http = httpx.AsyncClient(
            base_url=url.rstrip("/").removesuffix("/v1"),
            headers={"Authorization": f"Bearer {api_key}"} if api_key else {},
            timeout=httpx.Timeout(None, connect=10),
            trust_env=bool(settings.url),  # a proxy must not see what is meant for loopback
        )
        try:
            yield await stack.enter_async_context(http)
        except httpx.TransportError as error:
            place = http.base_url.netloc.decode()
            raise MootError(
                f"Lost or cannot reach the gateway at {place}: {error or type(error).__name__}"
            ) from None


async def check(response: httpx.Response) -> httpx.Response:
    """Raises the gateway's own error message."""
    if response.is_success:
        return response
    await response.aread()
    try:
        raise MootError(response.json()["error"]["message"])
    except ValueError, LookupError, TypeError:
        raise MootError(f"{response.url} answered {response.status_code}. Is that a Moot gateway?") from None


@contextlib.asynccontextmanager
async def _local_server(settings: Settings, will_ask: bool) -> AsyncIterator[str]:
    directory = DataDir(settings.data_dir)
    try:
        async with directory.visiting():
            address = directory.address() or await _start(settings, directory, will_ask)
            if will_ask and os.getenv("MOOT_MODEL") not in (None, "", address.model):
                print(f"moot: the running server uses {address.model}, not MOOT_MODEL.", file=sys.stderr)
            yield address.url
    finally:
        await _see_it_out(directory)


async def _start(settings: Settings, directory: DataDir, will_ask: bool) -> Address:
    if not settings.nats_url:
        find_program()
    if will_ask:
        # Not in a thread, which Ctrl-C could not interrupt. Nothing else is running yet.
        with interruptible():
            fetch_models(settings)
    server: subprocess.Popen[bytes] | None = None
    while not (address := directory.address()):
        if server and server.poll():
            said = directory.log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise SetupError(said.removeprefix("moot: ") or f"The server did not start; see {directory.log}.")
        if (server is None or server.returncode == 0) and not directory.has_server():
            server = _spawn(directory)
        await asyncio.sleep(_POLL)
    return address


def _spawn(directory: DataDir) -> subprocess.Popen[bytes]:
    """Not tied to this process, since other commands may come to rely on it."""
    command = [sys.executable, "-P", "-m", "moot", "serve", "--port", "0", "--temporary"]
    with directory.log.open("wb") as log:
        return subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
        )


async def _see_it_out(directory: DataDir) -> None:
    """The last client waits for a temporary server to stop, so that it leaves no process behind."""
    address, give_up = directory.address(), time.monotonic() + _GOODBYE_SECONDS
    while address and address.temporary and directory.has_server() and time.monotonic() < give_up:
        if directory.has_clients():
            return
        await asyncio.sleep(_POLL)
