"""How the commands that share a data directory find its one server, and how it knows they are there."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel

from moot_runtime.system.locks import is_held, publish, try_lock

_POLL = 0.02


class Address(BaseModel):
    url: str
    nats_url: str
    model: str
    temporary: bool
    """Started by a client command, and gone when the last one leaves."""


class DataDir:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.log = path / "server.log"
        self._server_lock = path / "server.lock"
        self._clients_lock = path / "clients.lock"
        self._address = path / "server.json"

    def has_server(self) -> bool:
        return is_held(self._server_lock)

    def address(self) -> Address | None:
        """None while there is no server, or it is starting or stopping."""
        with contextlib.suppress(FileNotFoundError):
            if self.has_server():
                return Address.model_validate_json(self._address.read_bytes())
        return None

    def try_to_serve(self) -> BinaryIO | None:
        lock = try_lock(self._server_lock)
        if lock:
            self.withdraw()
        return lock

    def announce(self, address: Address) -> None:
        publish(self._address, address.model_dump_json())

    def withdraw(self) -> None:
        self._address.unlink(missing_ok=True)

    @contextlib.asynccontextmanager
    async def visiting(self) -> AsyncIterator[None]:
        """Keeps a temporary server alive. Waits out one that has begun to stop."""
        while not (lease := try_lock(self._clients_lock, shared=True)):  # noqa: ASYNC110
            await asyncio.sleep(_POLL)
        with lease:
            yield

    def has_clients(self) -> bool:
        probe = try_lock(self._clients_lock)
        if probe:
            probe.close()
        # A server that is stopping holds the lock exclusively; clients share it.
        return not probe and not is_held(self._clients_lock)

    def lock_out_clients(self) -> BinaryIO | None:
        """Succeeds only when there are none."""
        return try_lock(self._clients_lock)
