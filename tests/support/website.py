"""A small site on loopback. Fetching from it needs `search.allow_networks = ["127.0.0.1"]`."""

import contextlib
import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Response:
    body: str | bytes | Iterable[bytes] = b""  # an iterable is sent piece by piece, with no length
    type: str | None = "text/html; charset=utf-8"
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    path: str
    query: dict
    headers: Message


def redirect(location, **headers):
    return Response(status=302, headers={"Location": location, **headers})


def article(title, text):
    """A page as sites make them, with a menu and a footer around its text."""
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in text.split("\n\n"))
    return (
        f"<!doctype html><html><head><title>{title}</title></head><body>"
        '<nav><a href="/">Home</a> <a href="/login">Sign in</a></nav>'
        f"<article><h1>{title}</h1>{paragraphs}</article><footer>All rights reserved</footer></body></html>"
    )


class Website:
    """`pages` maps a path to HTML, a dict (JSON), a Response, or a function from the Request to these."""

    def __init__(self, pages=None, tls=None, address=("127.0.0.1", 0)):
        self.pages = dict(pages or {})
        self.requests = []
        self._server = ThreadingHTTPServer(address, _Handler, bind_and_activate=False)
        self._server.request_queue_size = 128
        self._server.server_bind()
        self._server.server_activate()
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://{address[0]}:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        self.requests.append(request)
        page = self.pages.get(request.path, Response("Not found", status=404))
        page = page(request) if callable(page) else page
        if isinstance(page, dict):
            return Response(json.dumps(page), "application/json")
        return page if isinstance(page, Response) else Response(page)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        response = self.server.site.answer(Request(url.path, dict(parse_qsl(url.query)), self.headers))
        body = response.body.encode() if isinstance(response.body, str) else response.body
        whole = isinstance(body, bytes)
        headers = {"Content-Type": response.type, "Content-Length": len(body) if whole else None}
        with contextlib.suppress(OSError):  # The client may leave early.
            self.send_response(response.status)
            for name, value in (headers | response.headers).items():
                if value is not None:
                    self.send_header(name, value)
            self.end_headers()
            for piece in [body] if whole else body:
                self.wfile.write(piece)

    def log_message(self, *_):
        pass
