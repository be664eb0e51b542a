"""The embedded `nats-server`: on loopback, behind random credentials, and restarted if it dies."""

import asyncio
import contextlib
import json
import logging
import os
import secrets
import shutil
import signal
import socket
import sys
from collections.abc import AsyncIterator
from pathlib import Path

from moot_runtime.errors import SetupError
from moot_runtime.system.children import Child
from moot_runtime.system.locks import publish, try_lock

logger = logging.getLogger(__name__)

_START_SECONDS = 120
"""A large log takes a while to recover after a crash."""


def find_program() -> str:
    # Debian puts it in /usr/sbin, which is not on an ordinary user's PATH.
    places = [str(Path(sys.executable).parent), os.environ.get("PATH", ""), "/usr/sbin"]
    if program := shutil.which("nats-server", path=os.pathsep.join(places)):
        return program
    command = "brew install nats-server" if sys.platform == "darwin" else "sudo apt-get install nats-server"
    raise SetupError(f"nats-server is not installed. Install it with: {command}")


@contextlib.asynccontextmanager
async def embedded(data_dir: Path) -> AsyncIterator[str]:
    """Yields the server's URL, credentials included."""
    server = _Server(find_program(), data_dir)
    try:
        await server.start()
    except _PortTaken:  # between being picked and being used
        await (server := _Server(find_program(), data_dir)).start()
    keeping = asyncio.create_task(server.keep_alive())
    try:
        yield server.url
    finally:
        keeping.cancel()
        await asyncio.wait([keeping])
        await server.child.stop()


class _PortTaken(SetupError):
    pass


class _Server:
    child: Child
    url = ""

    def __init__(self, program: str, data_dir: Path) -> None:
        self._program = program
        self._dir = data_dir

    async def start(self) -> None:
        try:
            async with asyncio.timeout(_START_SECONDS):
                # The server inherits the lock, so a new one waits for one whose parent was just killed.
                while not (lock := try_lock(self._dir / "nats.lock")):  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
                config, log = self._configure(), self._dir / "nats.log"
                with lock, log.open("wb") as output:
                    self.child = await Child.start(
                        [self._program, "--config", str(config)],
                        stop_signal=signal.SIGTERM,
                        pass_fds=[lock.fileno()],
                        cwd=self._dir,
                        stdout=output,
                        stderr=output,
                    )
                while "Server is ready" not in (said := log.read_text(errors="replace")):
                    if not self.child.running:
                        fault = _PortTaken if "address already in use" in said else SetupError
                        raise fault(f"nats-server did not start: {said.strip()[-300:]}")
                    await asyncio.sleep(0.01)
        except TimeoutError:
            raise SetupError(
                f"nats-server did not start in {_START_SECONDS} s; see {self._dir}/nats.log."
            ) from None

    async def keep_alive(self) -> None:
        while True:
            logger.error("nats-server exited with status %s; restarting it", await self.child.process.wait())
            await asyncio.sleep(0.2)
            try:
                await self.start()
            except SetupError as error:
                logger.error("%s", error)
                await asyncio.sleep(5)

    def _configure(self) -> Path:
        """Keeps the port and credentials of last time, so that services running alone reconnect."""
        path = self._dir / "nats.json"
        before = json.loads(path.read_text()) if path.exists() else {}
        port = before["port"] if self.url else _free_port(before.get("port", 0))
        login = before.get("authorization") or {"user": "moot", "password": secrets.token_hex(24)}
        config = {
            "host": "127.0.0.1",
            "port": port,
            "authorization": login,
            "jetstream": {"store_dir": "runs"},
        }
        publish(path, json.dumps(config, indent=2))
        (self._dir / "runs").mkdir(mode=0o700, exist_ok=True)
        self.url = f"nats://{login['user']}:{login['password']}@127.0.0.1:{port}"
        return path


def _free_port(preferred: int) -> int:
    try:
        probe = socket.create_server(("127.0.0.1", preferred))
    except OSError:
        probe = socket.create_server(("127.0.0.1", 0))
    with probe:
        return int(probe.getsockname()[1])
