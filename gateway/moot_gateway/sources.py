"""The user's documents and fact files: `/v1/sources`."""

import asyncio
from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, StringConstraints

from moot_contracts.sources import SourceRecord
from moot_gateway import uploads
from moot_gateway.desk import Caller, Calling
from moot_gateway.intake import Intake, Outcome, Source
from moot_runtime.errors import Refused
from moot_runtime.sources.catalog import Catalog
from moot_runtime.sources.texts import Key, Texts

router = APIRouter(prefix="/v1/sources")

Id = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
SourceId = Annotated[Id, Path()]

_PENDING: dict[int | str, dict[str, Any]] = {
    202: {"description": "Some changes are queued, and not yet made"}
}


class SourceList(BaseModel):
    object: Literal["list"] = "list"
    data: list[Source]
    next: str | None = None
    """Pass it as `after` for the next page."""


class Outcomes(BaseModel):
    object: Literal["list"] = "list"
    data: list[Outcome]


@router.post("", responses=_PENDING, openapi_extra={"requestBody": uploads.OPENAPI})
async def add(
    request: Request, caller: Calling, response: Response, wait: bool = True, facts: bool = False
) -> Outcomes:
    files, options = await uploads.read(request, caller.cleanup, uploads.Options(wait=wait, facts=facts))
    intake = Intake(caller.desk, caller.owner)
    return _reply(response, await intake.add(files, extract=options.facts, wait=options.wait))


@router.get("")
async def list_sources(
    caller: Calling,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    after: Annotated[int, Query(ge=0, lt=2**62)] = 0,
) -> SourceList:
    found: dict[str, Source] = {}
    async for sequence, record in _catalog(caller).since(caller.owner, after):
        found.pop(record.id, None)  # it has changed while this page was read
        if record.name:
            found[record.id] = Source.of(record)
            if len(found) == limit:
                return SourceList(data=list(found.values()), next=str(sequence))
    return SourceList(data=list(found.values()))


@router.delete("", responses=_PENDING)
async def remove_several(
    id: Annotated[list[Id], Query(max_length=200)], caller: Calling, response: Response, wait: bool = True
) -> Outcomes:
    found = await asyncio.gather(*(_catalog(caller).get(caller.owner, each) for each in dict.fromkeys(id)))
    intake = Intake(caller.desk, caller.owner)
    return _reply(response, await intake.remove([record for record in found if record.name], wait=wait))


@router.get(
    "/facts", response_class=StreamingResponse, responses={200: {"content": {"application/jsonl": {}}}}
)
async def export_facts(caller: Calling) -> Response:
    stating = {r.id: None async for _, r in _catalog(caller).since(caller.owner) if r.held and r.held.facts}
    headers = {"Content-Disposition": 'attachment; filename="facts.jsonl"'}
    return StreamingResponse(_facts(caller, list(stating)), headers=headers, media_type="application/jsonl")


@router.get("/{source_id}")
async def read(source_id: SourceId, caller: Calling) -> Source:
    return Source.of(await _find(caller, source_id))


@router.delete("/{source_id}", status_code=204, responses=_PENDING)
async def remove(source_id: SourceId, caller: Calling, wait: bool = True) -> Response:
    (gone,) = await Intake(caller.desk, caller.owner).remove([await _find(caller, source_id)], wait=wait)
    if gone.outcome == "pending":
        return Response(gone.model_dump_json(), 202, media_type="application/json")
    return Response(status_code=204)


def _catalog(caller: Caller) -> Catalog:
    return Catalog(caller.desk.host.connection)


def _reply(response: Response, outcomes: list[Outcome]) -> Outcomes:
    if any(each.outcome == "pending" for each in outcomes):
        response.status_code = 202
    return Outcomes(data=outcomes)


async def _find(caller: Caller, source_id: str) -> SourceRecord:
    if (record := await _catalog(caller).get(caller.owner, source_id)).name:
        return record
    raise Refused(404, "source_not_found", f"There is no source {source_id}.")


async def _facts(caller: Caller, ids: list[str]) -> AsyncIterator[bytes]:
    texts = Texts(caller.desk.host.connection)
    for id in ids:
        tried = None
        # A revision's facts are gone only once the record points to another.
        while (held := (await _catalog(caller).get(caller.owner, id)).held) and held != tried:
            if lines := await texts.facts(caller.owner, Key(id, (tried := held).ticket)):
                yield lines
                break
