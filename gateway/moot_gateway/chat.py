"""OpenAI's protocol: `/v1/chat/completions` and `/v1/models`."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any

import nats.errors
from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from moot_contracts.hints import Chunk
from moot_contracts.state import RunState
from moot_contracts.values import Run
from moot_gateway import errors, sse
from moot_gateway.desk import RUN_HEADER, Caller, Calling
from moot_gateway.requests import MODELS, ChatRequest, mode_of
from moot_gateway.transcript import Content, Contradiction, Reasoning
from moot_gateway.watching import Watch
from moot_runtime.errors import Refused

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
    run, watch = await caller.ask(body, body.mode())
    completion = _Completion(body, caller, run, watch)
    completion.cancel_if_abandoned(request)
    if body.stream:
        return sse.stream(completion.streamed(), {RUN_HEADER: run.id})
    try:
        return JSONResponse(await completion.whole(), headers={RUN_HEADER: run.id})
    except Refused as refusal:
        # Moot has retried already; OpenAI's SDKs would otherwise repeat the whole run twice.
        return errors.response(refusal, {RUN_HEADER: run.id, "x-should-retry": "false"})


class _Completion:
    def __init__(self, body: ChatRequest, caller: Caller, run: Run, watch: Watch) -> None:
        self._caller = caller
        self._run = run
        self._watch = watch
        self._with_usage = bool(body.stream_options and body.stream_options.include_usage)
        self._head = {"id": f"chatcmpl-{run.id}", "created": int(run.accepted_at), "model": body.model}
        self._awaited = True

    def cancel_if_abandoned(self, request: Request) -> None:
        """A chat client that leaves cannot come back for its answer, so the models are spared."""

        async def cancel() -> None:
            if self._awaited and not self._caller.desk.closing:
                with contextlib.suppress(nats.errors.Error):
                    await self._caller.desk.host.archive.cancel(self._run)

        async def notice() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            await cancel()

        # A stream may be torn down before the task has had its turn, hence the callback as well.
        self._caller.cleanup.push_async_callback(cancel)
        self._caller.cleanup.callback(asyncio.create_task(notice()).cancel)

    async def whole(self) -> dict[str, Any]:
        await self._watch.wait()
        state, answer = await self._outcome()
        message = {"role": "assistant", "content": answer, "refusal": None}
        choice = {"index": 0, "message": message, "logprobs": None, "finish_reason": _finish_reason(state)}
        return self._head | {"object": "chat.completion", "choices": [choice], "usage": _usage(state)}

    async def streamed(self) -> AsyncIterator[str]:
        yield self._delta({"role": "assistant", "content": ""})
        try:
            async for event in self._deltas():
                yield event
        except Contradiction:
            self._awaited = False
            message = (
                "The answer was interrupted, and does not continue the text already sent. "
                f"The run's outcome is at /v1/runs/{self._run.id}."
            )
            raise Refused(500, "stream_interrupted", message) from None
        yield "data: [DONE]\n\n"

    async def _deltas(self) -> AsyncIterator[str]:
        content, reasoning = Content(), Reasoning()
        async for heard in self._watch.follow():
            if heard is None:
                yield sse.KEEP_ALIVE
            elif isinstance(heard, Chunk) and heard.channel == "content":
                if text := content.add(heard):
                    yield self._delta({"content": text})
            elif text := reasoning.add(heard) if isinstance(heard, Chunk) else reasoning.tell(heard.message):
                yield self._delta({"reasoning_content": text})
        state, answer = await self._outcome()
        if rest := content.finish(answer):
            yield self._delta({"content": rest})
        yield self._delta({}, _finish_reason(state))
        if self._with_usage:
            yield self._chunk([], _usage(state))

    async def _outcome(self) -> tuple[RunState, str]:
        self._awaited = False
        state = await self._caller.state(self._run.id, self._watch)
        if state is None or state.final_answer is None:
            raise errors.unanswered(self._run.id, state)
        return state, state.final_answer

    def _delta(self, delta: dict[str, str], finish_reason: str | None = None) -> str:
        return self._chunk([{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    def _chunk(self, choices: list[dict[str, Any]], usage: dict[str, int] | None = None) -> str:
        counted = {"usage": usage} if self._with_usage else {}
        return sse.event(self._head | {"object": "chat.completion.chunk", "choices": choices} | counted)


def _finish_reason(state: RunState) -> str:
    return "stop" if state.finish == "stop" else "length"


def _usage(state: RunState) -> dict[str, int]:
    prompt, completion = state.usage.prompt_tokens, state.usage.completion_tokens
    return {"prompt_tokens": prompt, "completion_tokens": completion, "total_tokens": prompt + completion}
