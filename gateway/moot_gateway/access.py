"""The door: who is asking, how much they may send, and the span that their request starts."""

import hmac
import ipaddress
from urllib.parse import urlsplit

from opentelemetry.trace import SpanKind
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from moot_gateway import errors
from moot_runtime import telemetry
from moot_runtime.errors import Refused
from moot_runtime.settings import Settings

LOCAL_OWNER = "local"
"""Owns everything when there are no API keys."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Door:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._keys = [(owner, secret.get_secret_value().encode()) for owner, secret in settings.api_keys]
        self._limit = settings.limits.request_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1"):
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            scope.setdefault("state", {})["owner"] = self._owner(headers)
            self._check_size(int(headers.get("content-length") or 0))
        except Refused as refusal:
            return await errors.response(refusal)(scope, receive, send)
        return await self._traced(scope, self._bounded(receive), send, headers)

    def _owner(self, headers: Headers) -> str:
        if not self._keys:
            _require_local_caller(headers)
            return LOCAL_OWNER
        given = headers.get("authorization", "").partition(" ")[2].strip().encode("latin-1")
        for owner, secret in self._keys:
            if hmac.compare_digest(given, secret):
                return owner
        raise Refused(401, "invalid_api_key", "Send a valid API key as Authorization: Bearer KEY.")

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            message = f"The request is larger than {self._limit} bytes (limits.request_bytes)."
            raise Refused(413, "request_too_large", message)

    def _bounded(self, receive: Receive) -> Receive:
        size = 0

        async def counting() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            self._check_size(size)
            return message

        return counting

    async def _traced(self, scope: Scope, receive: Receive, send: Send, headers: Headers) -> None:
        method = scope["method"]
        attributes = {"http.request.method": method, "url.path": scope["path"], "url.scheme": scope["scheme"]}
        with telemetry.span(method, SpanKind.SERVER, attributes, service="gateway", parent=headers) as span:

            async def sending(message: Message) -> None:
                if message["type"] == "http.response.start":
                    span.set_attribute("http.response.status_code", message["status"])
                    if message["status"] >= 500:
                        telemetry.fail(str(message["status"]))
                    if route := scope.get("route"):
                        span.set_attribute("http.route", route.path)
                        span.update_name(f"{method} {route.path}")
                await send(message)

            await self._app(scope, receive, sending)


def _require_local_caller(headers: Headers) -> None:
    """With no keys, any web page that the user opens could otherwise ask questions and read runs."""
    host = headers.get("host", "localhost")
    try:
        local = is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        local = False
    if not local or headers.get("origin", f"http://{host}") != f"http://{host}":
        message = "Without MOOT_API_KEYS, Moot answers only at localhost, and not to pages of other origins."
        raise Refused(403, "foreign_origin", message)
