"""Moot's own protocol: `/v1/runs`."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Header, Path, Query, Response
from pydantic import BaseModel

from moot_contracts.hints import CHUNK_STAGE, Chunk
from moot_contracts.messages import Ended
from moot_contracts.state import RunState, RunSummary
from moot_gateway import sse
from moot_gateway.desk import RUN_HEADER, Caller, Calling, no_such_run
from moot_gateway.requests import Feedback, RunRequest
from moot_gateway.transcript import progress
from moot_gateway.watching import Watch
from moot_runtime import flow

router = APIRouter(prefix="/v1/runs")

RunId = Annotated[str, Path(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
_AT_ONCE = 8
"""A run that is looked up for the first time is read whole, and may be large."""


class RunList(BaseModel):
    object: Literal["list"] = "list"
    data: list[RunSummary]
    next: str | None = None
    """Pass it as `after` for the next page."""


@router.post("")
async def start(
    body: RunRequest,
    caller: Calling,
    response: Response,
    idempotency_key: Annotated[str | None, Header(min_length=1, max_length=255)] = None,
) -> RunState:
    run, watch = await caller.ask(body, body.mode, idempotency_key)
    response.headers[RUN_HEADER] = run.id
    if body.wait:
        await watch.wait()
    return await _state(caller, run.id, watch)


@router.get("")
async def list_runs(
    caller: Calling,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    after: Annotated[str | None, Query(pattern=r"^[1-9]\d{0,17}-\d{1,9}$")] = None,
) -> RunList:
    page, _, place = (after or "").partition("-")
    listed = caller.desk.index.newest_first(caller.owner, (int(page), int(place)) if after else None)
    summarise = partial(caller.desk.host.archive.summary, caller.owner)
    found: dict[str, RunSummary] = {}
    # Some of the runs in the index have been erased.
    while batch := [
        each for _ in range(min(_AT_ONCE, limit - len(found))) if (each := await anext(listed, None))
    ]:
        summaries = await asyncio.gather(*(summarise(run_id) for run_id, _ in batch))
        found |= {summary.id: summary for summary in summaries if summary}
        if len(found) == limit:
            return RunList(data=list(found.values()), next=batch[-1][1])
    return RunList(data=list(found.values()))


@router.get("/{run_id}")
async def read(run_id: RunId, caller: Calling) -> RunState:
    return await _state(caller, run_id)


@router.delete("/{run_id}", status_code=204)
async def erase(run_id: RunId, caller: Calling) -> None:
    await caller.desk.host.archive.erase(await caller.find(run_id, even_erased=True))


@router.post("/{run_id}/cancel")
async def cancel(run_id: RunId, caller: Calling) -> RunState:
    await caller.desk.host.archive.cancel(await caller.find(run_id))
    return await _state(caller, run_id)


@router.post("/{run_id}/feedback")
async def feedback(run_id: RunId, body: Feedback, caller: Calling) -> Feedback:
    await caller.desk.host.archive.rate(await caller.find(run_id), good=body.good)
    return body


@router.get("/{run_id}/events")
async def events(
    run_id: RunId,
    caller: Calling,
    last_event_id: Annotated[int, Header(ge=0)] = 0,
    replay: Annotated[bool, Query(description="Also sends the chunks written so far")] = False,
) -> Response:
    watch = caller.watch(run_id)
    if replay:
        caller.desk.watches.replay(watch)
    await caller.find(run_id)
    end = await caller.desk.host.log.records.last(flow.terminal(run_id)) if last_event_id else None
    if end and end.sequence <= last_event_id:
        return Response(status_code=204)  # tells a browser's EventSource not to reconnect
    await caller.cleanup.enter_async_context(caller.desk.hearing_tasks(run_id))
    return sse.stream(_events(caller, watch, last_event_id), {RUN_HEADER: run_id})


async def _events(caller: Caller, watch: Watch, after: int) -> AsyncIterator[str]:
    async for heard in watch.follow(gapless=True):
        if heard is None:
            yield sse.KEEP_ALIVE
        elif isinstance(heard, Chunk):
            yield sse.event(heard.model_dump(mode="json"), name=CHUNK_STAGE)
        elif isinstance(heard.message, Ended):
            state = await caller.state(watch.run_id, watch)
            yield sse.event(
                {"state": state and state.model_dump(mode="json")}, name=Ended.stage, id=heard.sequence
            )
        elif heard.sequence > after:
            data = heard.message.model_dump(mode="json", exclude={"run", "conversation", "fingerprint"})
            yield sse.event(
                data | {"progress": progress(heard.message)}, name=heard.message.stage, id=heard.sequence
            )


async def _state(caller: Caller, run_id: str, watch: Watch | None = None) -> RunState:
    if state := await caller.state(run_id, watch):
        return state
    raise no_such_run(run_id)
