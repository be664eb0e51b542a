"""Serves the page's files, under a policy that lets it load and run nothing else."""

from pathlib import Path

from fastapi import FastAPI
from starlette.responses import HTMLResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from moot_runtime.sources.formats import FORMATS

_FOLDER = Path(__file__).parent
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{directive} 'none'" for directive in ("base-uri", "form-action", "frame-ancestors")),
    # No string can become markup, except through the one policy in static/js/prose.js.
    "require-trusted-types-for 'script'",
    "trusted-types rendered",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # Checked on every load, so that an upgrade never mixes old modules with new.
    "Cache-Control": "no-cache",
}


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


def install(app: FastAPI) -> None:
    app.mount("/static", _Files(directory=_FOLDER / "static"))

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    def index() -> Response:
        page = (_FOLDER / "index.html").read_text("utf-8").replace("{formats}", ",".join(FORMATS))
        return HTMLResponse(page, headers=_HEADERS)
