"""Puts a question to the gateway and follows the answer."""

import asyncio
import contextlib
import json
from typing import Any

import httpx

from moot.client import check
from moot.display import Display
from moot_runtime.errors import MootError


async def ask(
    http: httpx.AsyncClient,
    messages: list[dict[str, str]],
    mode: str,
    deadline: float | None,
    display: Display,
) -> dict[str, Any]:
    """Returns the run's final state. Being a chat stream, the run is cancelled even if this is killed."""
    model = "moot" if mode == "auto" else f"moot-{mode}"
    body = json.dumps({"model": model, "messages": messages, "stream": True, "deadline_seconds": deadline})
    headers = {"Content-Type": "application/json"}
    async with http.stream("POST", "/v1/chat/completions", content=body, headers=headers) as response:
        run = f"/v1/runs/{(await check(response)).headers['x-moot-run-id']}"
        try:
            error = await _relay(response, display)
        except asyncio.CancelledError, BrokenPipeError:
            # Said outright, because a temporary server may stop before it notices the closed stream.
            with contextlib.suppress(httpx.TransportError):
                await http.post(f"{run}/cancel", timeout=2)
            raise
    if error and error["code"] in ("stream_interrupted", "gateway_stopping", "store_unavailable"):
        raise MootError(error["message"])
    state: dict[str, Any] = (await check(await http.get(run))).json()
    display.finish(state)
    return state


async def _relay(response: httpx.Response, display: Display) -> dict[str, str] | None:
    """Returns the error that ended the stream, if one did."""
    async for line in response.aiter_lines():
        if line.startswith("data: {"):
            event = json.loads(line.removeprefix("data: "))
            if "error" in event:
                return dict(event["error"])
            delta = event["choices"][0]["delta"]
            display.progress(delta.get("reasoning_content", ""))
            display.write(delta.get("content", ""))
    return None
