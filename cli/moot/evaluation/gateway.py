"""Puts one question to the gateway and records what came of it."""

import asyncio
import json
import time
from contextlib import suppress
from typing import Any

import httpx

from moot.evaluation.errors import Stopped
from moot.evaluation.results import Attempt, Conditions, Side
from moot_contracts.state import RunState
from moot_contracts.values import Failure
from moot_runtime.errors import ModelUnavailable, Refused

NO_CACHE = {"Cache-Control": "no-cache, no-store"}
# A full queue empties as its runs reach their deadlines; one that does not is reported.
BUSY_SECONDS = 900
PAST_DEADLINE_SECONDS = 60


async def default_model(http: httpx.AsyncClient) -> str:
    try:
        return str(_checked(await http.get("/v1/models"))["data"][0]["root"])
    except ValueError, LookupError, TypeError:
        raise Stopped(f"{http.base_url} does not name its model. Is it a Moot gateway?") from None


async def ask(http: httpx.AsyncClient, conditions: Conditions, side: Side, question: str) -> Attempt:
    try:
        state, seconds = await _run(http, _request(conditions, side, question))
    except Refused as error:
        if error.status in (401, 403):
            raise
        passing = error.status >= 500 or error.status in (404, 408, 429)
        return Attempt(side=side, question=question, failure=error.failure, retry=passing)
    except (httpx.TransportError, TimeoutError, EOFError) as error:
        failure = Failure(code="gateway_unreachable", message=f"Lost the gateway: {error!r}")
        return Attempt(side=side, question=question, failure=failure, retry=True)
    return attempt_from(state, side, question, seconds)


def attempt_from(state: RunState, side: Side, question: str, seconds: float) -> Attempt:
    failure = None
    if state.status in ("failed", "cancelled") or not state.final_answer:
        failure = state.error or Failure(code=state.status, message="The run ended without an answer.")
    causes = [state.error, *(finding.failure for finding in state.worker_results or ())]
    outage = any(cause and cause.code == ModelUnavailable.code for cause in causes)
    return Attempt(
        side=side,
        question=question,
        text=state.final_answer or "",
        exact=state.critique is not None and state.critique.verdict == "exact",
        cut_short=state.status == "partial" or state.finish in ("length", "deadline"),
        failure=failure,
        retry=state.status == "cancelled" or (outage and state.status != "completed"),
        usage=state.usage,
        seconds=seconds,
        run=state.id,
    )


def _request(conditions: Conditions, side: Side, question: str) -> dict[str, Any]:
    system = [{"role": "system", "content": conditions.instructions}] if conditions.instructions else []
    return {
        "messages": [*system, {"role": "user", "content": question}],
        "mode": side.mode,
        "without": side.without,
        "temperature": 0,
        "wait": False,
        **conditions.model_dump(include={"max_tokens", "deadline_seconds"}, exclude_none=True),
    }


async def _run(http: httpx.AsyncClient, request: dict[str, Any]) -> tuple[RunState, float]:
    """The ended run and its latency, which leaves out any time spent being turned away."""
    give_up = time.monotonic() + BUSY_SECONDS
    while True:
        started = time.monotonic()
        posting = asyncio.ensure_future(http.post("/v1/runs", json=request, headers=NO_CACHE))
        state = None
        try:
            # Shielded: a run accepted just as Ctrl-C arrives must still be known, to be cancelled.
            response = await asyncio.shield(posting)
            if response.status_code != 429 or started > give_up:
                state = await _ending(http, RunState.model_validate(_checked(response)))
                return state, time.monotonic() - started
        finally:
            if state is None:
                await _cancel(http, posting)
        pause = response.headers.get("Retry-After", "")
        await asyncio.sleep(min(int(pause), 60) if pause.isdecimal() else 1)


async def _ending(http: httpx.AsyncClient, accepted: RunState) -> RunState:
    async with (
        asyncio.timeout(accepted.deadline - accepted.created_at + PAST_DEADLINE_SECONDS),
        http.stream("GET", f"/v1/runs/{accepted.id}/events", timeout=None) as response,
    ):
        if response.is_error:
            await response.aread()
            _checked(response)
        ending = False
        async for line in response.aiter_lines():
            ending = ending or line == "event: ended"
            # An erased run ends with no state.
            if ending and line.startswith("data: ") and (state := json.loads(line[6:])["state"]):
                return RunState.model_validate(state)
    raise EOFError("the run's events stopped before it ended")


async def _cancel(http: httpx.AsyncClient, posting: asyncio.Future[httpx.Response]) -> None:
    # If the gateway cannot be told, the run ends at its deadline.
    with suppress(httpx.TransportError, TimeoutError):
        async with asyncio.timeout(5):
            if (response := await posting).is_success:
                await http.post(f"/v1/runs/{response.json()['id']}/cancel")


def _checked(response: httpx.Response) -> Any:
    if response.is_success:
        return response.json()
    try:
        error = response.json()["error"]
        code, message = error["code"] or "refused", error["message"]
    except ValueError, LookupError, TypeError:
        code, message = "refused", f"{response.url} answered {response.status_code}."
    raise Refused(response.status_code, str(code), str(message))
