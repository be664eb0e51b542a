"""`/v1/responses`. A response is a run, and its ID is the run's."""

import contextlib
import re
from collections.abc import AsyncIterator
from dataclasses import replace

import nats.errors
from fastapi import APIRouter, Request, Response

from moot_contracts.state import RunState
from moot_contracts.values import Run, Turn
from moot_gateway import errors, sse
from moot_gateway.answering import Answering
from moot_gateway.desk import Caller, Calling, size_of
from moot_gateway.requests import MODELS, MOST_TURNS, mode_of
from moot_gateway.responses import objects
from moot_gateway.responses.objects import Json
from moot_gateway.responses.request import ResponseRequest
from moot_runtime.errors import Refused

router = APIRouter(prefix="/v1/responses")

_ID = re.compile(rf"{objects.PREFIX}([0-9a-f]{{32}})")


@router.post("")
async def respond(body: ResponseRequest, request: Request, caller: Calling) -> Response:
    mode, unused, echo = mode_of(body.model), body.unused(), body.echo()
    if body.previous_response_id:
        body.continue_from(await _conversation(caller, body.previous_response_id))
    if body.store is False:  # erasing a run that the cache answered would take the answer out of the cache
        caller = replace(caller, cache_control="no-cache, no-store")
    run, watch = await caller.ask(body, mode)
    if body.store is False:
        caller.cleanup.push_async_callback(_erase, caller, run)
    answering = Answering(caller, request, run, watch, unused)
    if body.stream:
        return sse.stream(_events(answering, echo), answering.headers)
    return await answering.whole(lambda state: objects.finished(state, echo))


@router.get("/{response_id}")
async def read(response_id: str, caller: Calling, stream: bool = False) -> Json:
    if stream:
        message = "A response cannot be streamed again. Its run's events can, at /v1/runs/{id}/events."
        raise Refused(400, "unsupported_parameter", message, "stream")
    state = await _state(caller, response_id)
    model = next(name for name, mode in MODELS.items() if mode == state.mode)
    echo = {"model": model, "tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
    if state.final_answer is not None:
        return objects.finished(state, echo)
    response = objects.begun(state.id, state.created_at, echo)
    if state.status == "failed":
        return objects.failed(response, errors.unanswered(state.id, state))
    return response | ({"status": "cancelled"} if state.status == "cancelled" else {})


@router.delete("/{response_id}")
async def erase(response_id: str, caller: Calling) -> Json:
    await caller.desk.host.archive.erase(await caller.find((await _state(caller, response_id)).id))
    return {"id": response_id, "object": "response", "deleted": True}


async def _events(answering: Answering, echo: Json) -> AsyncIterator[str]:
    run = answering.run
    events, response = objects.Events(run.id), objects.begun(run.id, run.accepted_at, echo)
    yield events.event("response.created", response=response)
    yield events.event("response.in_progress", response=response)
    try:
        async for piece in answering.pieces(reasoning=False):
            yield "".join(events.add(piece)) if piece else sse.KEEP_ALIVE
        yield "".join(events.finish(objects.finished(await answering.outcome(), echo)))
    except (Refused, nats.errors.Error) as fault:
        error = fault if isinstance(fault, Refused) else errors.bus_fault(fault)
        yield events.event("response.failed", response=objects.failed(response, error))
        # The specification's fields are flat, and OpenAI's Python SDK raises only for the nested one.
        yield events.event("error", code=error.code, message=str(error), param=None, **errors.body(error))


async def _state(caller: Caller, response_id: str, param: str | None = None) -> RunState:
    found = _ID.fullmatch(response_id)
    if found and (state := await caller.state(found[1])):
        return state
    message = f"There is no response {response_id[:100]!r}. It may have been erased, or have expired."
    raise Refused(404, "response_not_found", message, param)


async def _conversation(caller: Caller, response_id: str) -> list[Turn]:
    param = "previous_response_id"
    state = await _state(caller, response_id, param)
    if state.final_answer is None:
        raise Refused(400, "invalid_request", f"That response has no answer: it is {state.status}.", param)
    turns = [turn.model_copy(update={"demands": None}) for turn in state.messages if not turn.once]
    turns.append(Turn(role="assistant", content=state.final_answer, tool_calls=state.tool_calls))
    if len(turns) > MOST_TURNS or size_of(turns) > caller.desk.host.settings.limits.request_bytes:
        raise Refused(413, "request_too_large", "The conversation has outgrown a request's limits.", param)
    return turns


async def _erase(caller: Caller, run: Run) -> None:
    with contextlib.suppress(nats.errors.Error):
        await caller.desk.host.archive.erase(run)
