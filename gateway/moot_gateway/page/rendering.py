"""The page's own route, which turns Markdown into HTML. It is no part of the public API."""

import json
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from moot_runtime.errors import Refused
from moot_runtime.system.killable import Processes

router = APIRouter(prefix="/v1/page", include_in_schema=False)

LONGEST_TEXT = 200_000
_SECONDS = 3


class Markdown(BaseModel):
    text: Annotated[str, Field(max_length=LONGEST_TEXT)]
    sources: int = Field(default=0, ge=0, description="How many numbers are citations")
    growing: bool = Field(default=False, description="More text is to come")


def renderers() -> Processes:
    """A lexer can backtrack, and a TeX macro expand, for ever. In a thread that would stall every request."""
    return Processes(("moot_gateway.page.worker",), 2)


@router.post("/render")
async def render(body: Markdown, request: Request) -> Response:
    processes: Processes = request.app.state.renderers
    async with processes.borrow() as process:
        try:
            reply = await process.ask(json.dumps(body.model_dump()).encode(), b"\n", seconds=_SECONDS)
        except TimeoutError, EOFError:
            raise Refused(422, "unrenderable", "That text takes too much time or memory to render.") from None
    return Response(reply, media_type="application/json")
