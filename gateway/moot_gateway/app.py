"""The HTTP application, and its life on a socket."""

import asyncio
import contextlib
import math
import socket
from collections.abc import AsyncIterator

import nats.errors
from fastapi import FastAPI, Response
from fastapi.telemetry import TelemetryConfig

from moot_gateway import chat, errors, runs, services, sources
from moot_gateway.access import Door, is_loopback
from moot_gateway.desk import Desk
from moot_gateway.page import files, rendering
from moot_gateway.responses import routes as responses
from moot_runtime.errors import Refused, SetupError
from moot_runtime.host import Host
from moot_runtime.observing import metrics
from moot_runtime.settings import Settings
from moot_runtime.system.listening import Server, listen


def create(desk: Desk) -> FastAPI:
    # FastAPI's documentation pages load scripts from a CDN, and its own telemetry may quote a request.
    silent: TelemetryConfig = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}
    app = FastAPI(title="Moot", version="1", docs_url=None, redoc_url=None, telemetry=silent)
    app.state.desk = desk
    app.state.renderers = rendering.renderers()
    app.add_middleware(Door, settings=desk.host.settings)
    errors.install(app)
    app.include_router(chat.router)
    app.include_router(responses.router)
    app.include_router(runs.router)
    app.include_router(sources.router)
    app.include_router(services.router)
    app.include_router(rendering.router)
    files.install(app)

    @app.get("/healthz")
    async def alive() -> dict[str, str]:
        if desk.host.connection.is_closed:
            raise Refused(503, "store_unavailable", "The gateway has lost NATS for good. Restart it.")
        return {"status": "ok"}

    @app.get("/readyz")
    async def ready() -> dict[str, str]:
        if not desk.host.connection.is_connected:
            raise Refused(503, "store_unavailable", "The gateway is not connected to NATS.")
        return {"status": "ok"}

    @app.get("/metrics", response_class=Response)
    async def measured() -> Response:
        with contextlib.suppress(nats.errors.Error):  # the rest is all the more wanted when NATS is down
            for service in (await services.statuses(desk.host)).data:
                metrics.BACKLOG.labels(service.name).set(service.waiting + service.working)
        return Response(metrics.text(), media_type=metrics.CONTENT_TYPE)

    return app


def bind(settings: Settings, address: str, port: int) -> socket.socket:
    """Done before anything slow, so that a port in use is reported at once."""
    if not (settings.api_keys or is_loopback(address)):
        raise SetupError(f"To listen on {address}, beyond loopback, set MOOT_API_KEYS=owner:secret.")
    return listen(address, port)


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


@contextlib.asynccontextmanager
async def serving(host: Host, listener: socket.socket) -> AsyncIterator[None]:
    """On exit, open requests get the host's grace period; their runs go on either way."""
    desk = Desk(host)
    await desk.listen()
    app = create(desk)
    server = Server(app)
    task = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        desk.closing = server.should_exit = True
        server.config.timeout_graceful_shutdown = math.ceil(host.grace_left()) + 2
        await asyncio.wait([task], timeout=host.grace_left())
        desk.watches.dismiss()
        await task
        await app.state.renderers.aclose()
