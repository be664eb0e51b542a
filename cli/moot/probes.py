"""`/healthz`, `/readyz` and `/metrics` for a service that has no HTTP of its own."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from moot_runtime.host import Host
from moot_runtime.observing import metrics
from moot_runtime.system.listening import Server


class Probes:
    def __init__(self) -> None:
        self.host: Host | None = None
        """Set once the service takes work."""
        self.stopping = False

    @contextlib.asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        routes = [
            Route("/healthz", self._alive),
            Route("/readyz", self._ready),
            Route("/metrics", lambda _: Response(metrics.text(), media_type=metrics.CONTENT_TYPE)),
        ]
        server = Server(Starlette(routes=routes))
        server.config.timeout_graceful_shutdown = 1
        task = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            server.should_exit = True
            await task

    async def _alive(self, _: Request) -> JSONResponse:
        """A restart mends only a connection that the client has given up, not a bus that is down."""
        return _reply("closed") if self._state() == "closed" else _reply("ok")

    async def _ready(self, _: Request) -> JSONResponse:
        return _reply(self._state())

    def _state(self) -> str:
        if self.stopping:
            return "stopping"
        if not self.host:
            return "starting"
        if self.host.connection.is_closed:
            return "closed"
        return "ok" if self.host.connection.is_connected else "reconnecting"


def _reply(state: str) -> JSONResponse:
    return JSONResponse({"status": state}, 200 if state == "ok" else 503)
