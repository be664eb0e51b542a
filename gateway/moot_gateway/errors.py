"""Every error leaves the gateway in OpenAI's shape."""

import logging
import re
from typing import Any

import nats.errors
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from moot_contracts.state import RunState
from moot_runtime.errors import Refused

logger = logging.getLogger(__name__)

_RETRY_AFTER = "5"
_FULL = re.compile(r"insufficient (storage )?resources|no space left|(limits|bytes) exceeded")
_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_STATUS_OF_FAILURE = {
    "deadline_exceeded": 504,
    **dict.fromkeys(("model_error", "model_unavailable", "unreachable"), 502),
    **dict.fromkeys(("search_failed", "search_blocked", "fetch_failed"), 502),
    **dict.fromkeys(("context_length_exceeded", "unsupported_by_model"), 400),
    "internal_error": 500,
    "unreadable_message": 500,
}


def body(error: Refused) -> dict[str, Any]:
    kind = _TYPES.get(error.status, "server_error" if error.status >= 500 else "invalid_request_error")
    return {"error": {"message": str(error), "type": kind, "param": error.param, "code": error.code}}


def response(error: Refused, headers: dict[str, str] | None = None) -> JSONResponse:
    waiting = {"Retry-After": _RETRY_AFTER} if error.status in (429, 503) else {}
    return JSONResponse(body(error), error.status, waiting | (headers or {}))


def unanswered(run_id: str, state: RunState | None) -> Refused:
    """Why a run that has ended has no answer."""
    if state is None or state.error is None:
        return Refused(409, "run_cancelled", f"Run {run_id} was cancelled.")
    # Any other code is a branch's own verdict on the question, such as a sum too large to compute.
    status = _STATUS_OF_FAILURE.get(state.error.code, 422)
    return Refused(status, state.error.code, f"{state.error.message} (run {run_id})")


def bus_fault(error: Exception) -> Refused:
    if _FULL.search(str(error)):
        return Refused(507, "store_full", "NATS has no room left on its disk. Free some, or erase runs.")
    logger.warning("The run log did not answer: %r", error)
    return Refused(503, "store_unavailable", f"The run log cannot be used just now ({error}).")


def install(app: FastAPI) -> None:
    @app.exception_handler(Refused)
    async def refused(_: Request, error: Refused) -> JSONResponse:
        return response(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"][1:])).encode(errors="replace").decode()[:200]
        if fault["type"] == "json_invalid":
            message, place = f"The body is not valid JSON: {fault['ctx']['error']} at character {place}.", ""
        elif isinstance(error.body, bytes):
            message = "Send the body as JSON, with the header Content-Type: application/json."
        else:
            message = f"{place or 'body'}: {fault['msg'].removeprefix('Value error, ')}"
        return response(Refused(400, "invalid_request", message, place or None))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> JSONResponse:
        if isinstance(error.__cause__, Refused):
            return response(error.__cause__)
        message = f"{error.detail}: {request.method} {request.url.path[:200]}"
        if error.status_code == 404 and not request.url.path.startswith("/v1/"):
            message += ". Moot's API is under /v1, and its page is at /."
        return response(Refused(error.status_code, "invalid_request", message), dict(error.headers or {}))

    @app.exception_handler(nats.errors.Error)
    async def no_bus(_: Request, error: Exception) -> JSONResponse:
        return response(bus_fault(error))

    @app.exception_handler(Exception)
    async def broken(_: Request, error: Exception) -> JSONResponse:
        message = f"Internal error ({type(error).__name__}); the gateway's log has the details."
        return response(Refused(500, "internal_error", message))
