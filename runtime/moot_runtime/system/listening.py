"""What the gateway and the probes of other services share: a socket, and uvicorn on it."""

import contextlib
import errno
import socket
from collections.abc import Iterator

import uvicorn
from starlette.types import ASGIApp

from moot_runtime.errors import SetupError

IDLE_SECONDS = 120
"""Longer than clients and proxies keep an idle connection, or it would close just as one was used again."""


def listen(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server((address, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        taken = getattr(error, "errno", None) == errno.EADDRINUSE
        cause = "it is in use. Choose another with --port." if taken else error
        raise SetupError(f"Cannot listen on {address} port {port}: {cause}") from None


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app, log_config=None, access_log=False, lifespan="off", ws="none", timeout_keep_alive=IDLE_SECONDS
        )
        super().__init__(config)

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The process decides when to stop, since the workers must stop with it.
