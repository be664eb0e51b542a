"""OpenAI's protocol: `/v1/chat/completions` and `/v1/models`."""

from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from moot_contracts.state import RunState
from moot_contracts.values import ToolCall
from moot_gateway import sse
from moot_gateway.answering import Answering
from moot_gateway.desk import Calling
from moot_gateway.requests import MODELS, ChatRequest, mode_of
from moot_gateway.transcript import Piece
from moot_runtime.models.wire import tool_call

router = APIRouter(prefix="/v1")


@router.get("/models")
async def list_models(caller: Calling) -> dict[str, Any]:
    return {"object": "list", "data": [await read_model(name, caller) for name in MODELS]}


@router.get("/models/{name}")
async def read_model(name: str, caller: Calling) -> dict[str, Any]:
    mode_of(name)
    root = caller.desk.host.settings.model("default").name
    return {"id": name, "object": "model", "created": 0, "owned_by": "moot", "root": root}


@router.post("/chat/completions")
async def complete(body: ChatRequest, request: Request, caller: Calling) -> Response:
    unused = body.unused()
    run, watch = await caller.ask(body, mode_of(body.model))
    answering = Answering(caller, request, run, watch, unused)
    head = {"id": f"chatcmpl-{run.id}", "created": int(run.accepted_at), "model": body.model}
    if body.stream:
        counted = bool(body.stream_options and body.stream_options.include_usage)
        return sse.stream(_chunks(answering, head, counted=counted), answering.headers)
    return await answering.whole(partial(_completion, head))


def _completion(head: dict[str, Any], state: RunState) -> dict[str, Any]:
    message: dict[str, Any] = {"role": "assistant", "content": state.final_answer, "refusal": None}
    if state.tool_calls:
        message |= {"content": state.final_answer or None, "tool_calls": [*map(tool_call, state.tool_calls)]}
    choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": _finish_reason(state)}
    return head | {"object": "chat.completion", "choices": [choice], "usage": _usage(state)}


async def _chunks(answering: Answering, head: dict[str, Any], *, counted: bool) -> AsyncIterator[str]:
    head = head | {"object": "chat.completion.chunk"} | ({"usage": None} if counted else {})

    def chunk(delta: dict[str, Any], finish_reason: str | None = None) -> str:
        return sse.event(head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})

    yield chunk({"role": "assistant", "content": ""})
    async for piece in answering.pieces(reasoning=True):
        yield chunk(_delta(piece)) if piece else sse.KEEP_ALIVE
    state = await answering.outcome()
    yield chunk({}, _finish_reason(state))
    if counted:
        yield sse.event(head | {"choices": [], "usage": _usage(state)})
    yield "data: [DONE]\n\n"


def _delta(piece: Piece) -> dict[str, Any]:
    if not isinstance(piece.of, ToolCall):
        return {"content" if piece.of == "content" else "reasoning_content": piece.text}
    # Clients join up every field of a call, so its ID and name are sent once.
    call = tool_call(piece.of) if piece.first else {"function": {}}
    call["function"]["arguments"] = piece.text
    return {"tool_calls": [{"index": piece.index, **call}]}


def _finish_reason(state: RunState) -> str:
    if state.finish != "stop":
        return "length"
    return "tool_calls" if state.tool_calls else "stop"


def _usage(state: RunState) -> dict[str, int]:
    prompt, completion = state.usage.prompt_tokens, state.usage.completion_tokens
    return {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
