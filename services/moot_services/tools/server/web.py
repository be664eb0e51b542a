"""The server over streamable HTTP."""

import secrets
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any

import uvicorn
from mcp.server import Server
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend
from mcp.server.auth.provider import AccessToken
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import SecretStr
from starlette.middleware.authentication import AuthenticationMiddleware

from moot_runtime.errors import SetupError
from moot_runtime.system.listening import IDLE_SECONDS, listen


@dataclass(frozen=True)
class _Keys:
    keys: Sequence[tuple[str, SecretStr]]

    async def verify_token(self, token: str) -> AccessToken | None:
        for owner, secret in self.keys:
            if secrets.compare_digest(token.encode(), secret.get_secret_value().encode()):
                return AccessToken(token=token, client_id=owner, scopes=[])
        return None


async def serve_http(
    server: Server[Any], host: str, port: int, keys: Sequence[tuple[str, SecretStr]]
) -> None:
    if not keys and not _is_loopback(host):
        raise SetupError(f"Listening on {host} needs API keys: set MOOT_API_KEYS=owner:secret.")
    named = f"[{host}]" if ":" in host else host
    hosts = [f"{name}:*" for name in (named, "localhost")]
    # With no key to ask for, only the Host and Origin checks keep web pages from calling the tools.
    security = TransportSecuritySettings(
        enable_dns_rebinding_protection=not keys,
        allowed_hosts=hosts,
        allowed_origins=[f"http://{name}" for name in hosts],
    )
    verifier = _Keys(keys) if keys else None
    app = server.streamable_http_app(
        stateless_http=True, transport_security=security, token_verifier=verifier
    )
    if verifier:
        app.add_middleware(AuthenticationMiddleware, backend=BearerAuthBackend(verifier))
    with listen(host, port) as listener:
        print(f"Serving MCP at http://{named}:{listener.getsockname()[1]}/mcp", file=sys.stderr, flush=True)
        config = uvicorn.Config(
            app, log_level="warning", timeout_keep_alive=IDLE_SECONDS, timeout_graceful_shutdown=3
        )
        await uvicorn.Server(config).serve([listener])


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
