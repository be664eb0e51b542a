"""The door: who is asking, how much they may send, and the span that their request starts."""

import hmac
import ipaddress
from contextlib import AsyncExitStack
from typing import NamedTuple
from urllib.parse import urlsplit

from opentelemetry.trace import SpanKind
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from moot_gateway import errors, nesting
from moot_runtime.errors import Refused
from moot_runtime.observing import metrics, telemetry
from moot_runtime.settings import Settings

LOCAL_OWNER = "local"
"""Owns everything when there are no API keys."""


def is_upload(headers: Headers) -> bool:
    return headers.get("content-type", "").lower().startswith("multipart/form-data")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class _Limit(NamedTuple):
    size: int
    setting: str

    def check(self, size: int) -> None:
        if size > self.size:
            message = f"The request is larger than {self.size} bytes ({self.setting})."
            raise Refused(413, "request_too_large", message)

    def bounded(self, receive: Receive) -> Receive:
        size = 0

        async def counting() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            self.check(size)
            return message

        return counting


def _shallow(receive: Receive) -> Receive:
    pieces: list[bytes] = []

    async def checking() -> Message:
        message = await receive()
        pieces.append(message.get("body", b""))
        if not message.get("more_body"):
            nesting.check(b"".join(pieces))
            pieces.clear()
        return message

    return checking


class Door:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._keys = [(owner, secret.get_secret_value().encode()) for owner, secret in settings.api_keys]
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not self._guards(scope):
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        try:
            scope.setdefault("state", {})["owner"] = self._owner(headers)
            limit = self._limit(scope["path"], headers)
            limit.check(int(headers.get("content-length") or 0))
        except Refused as refusal:
            metrics.REQUESTS.labels("", refusal.status).inc()
            return await errors.response(refusal)(scope, receive, send)
        receive = limit.bounded(receive) if is_upload(headers) else _shallow(limit.bounded(receive))
        if scope["path"].startswith("/v1/page/"):  # several a second while an answer streams
            return await self._app(scope, receive, send)
        async with AsyncExitStack() as scope["state"]["cleanup"]:
            return await self._traced(scope, receive, send, headers)

    def _guards(self, scope: Scope) -> bool:
        if scope["path"] == "/metrics":
            return not (self._keys and _is_neighbour(scope))
        return bool(scope["path"].startswith("/v1"))

    def _owner(self, headers: Headers) -> str:
        if not self._keys:
            _require_local_caller(headers)
            return LOCAL_OWNER
        given = headers.get("authorization", "").partition(" ")[2].strip().encode("latin-1")
        for owner, secret in self._keys:
            if hmac.compare_digest(given, secret):
                return owner
        raise Refused(401, "invalid_api_key", "Send a valid API key as Authorization: Bearer KEY.")

    def _limit(self, path: str, headers: Headers) -> _Limit:
        if path == "/v1/sources" and is_upload(headers):
            return _Limit(self._settings.sources.upload_bytes, "sources.upload_bytes")
        return _Limit(self._settings.limits.request_bytes, "limits.request_bytes")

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
                    metrics.REQUESTS.labels(route.path if route else "", message["status"]).inc()
                await send(message)

            await self._app(scope, receive, sending)


def _is_neighbour(scope: Scope) -> bool:
    """It calls straight from a private address, as Prometheus does, and not through an ingress."""
    proxied = {"forwarded", "x-forwarded-for", "x-real-ip"} & set(Headers(scope=scope))
    return not proxied and ipaddress.ip_address(scope["client"][0]).is_private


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
