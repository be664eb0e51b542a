"""A run as both of OpenAI's protocols see it: pieces while it goes on, then an outcome."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from typing import Any

import nats.errors
from fastapi import Request, Response
from fastapi.responses import JSONResponse

from moot_contracts.hints import Chunk
from moot_contracts.state import RunState
from moot_contracts.values import Run
from moot_gateway import errors
from moot_gateway.desk import RUN_HEADER, Caller
from moot_gateway.transcript import Contradiction, Piece, Transcript
from moot_gateway.watching import Watch
from moot_runtime.errors import Refused

_LONGEST_SILENCE = 1.9


class Answering:
    def __init__(
        self, caller: Caller, request: Request, run: Run, watch: Watch, unused: dict[str, str]
    ) -> None:
        self.run = run
        self.headers = {RUN_HEADER: run.id} | unused
        self._caller = caller
        self._watch = watch
        self._awaited = True
        self._state: RunState | None = None
        # A stream may be torn down before the task has had its turn, hence the callback as well.
        caller.cleanup.push_async_callback(self._cancel)
        caller.cleanup.callback(asyncio.create_task(self._notice_leaving(request)).cancel)

    async def whole(self, shape: Callable[[RunState], dict[str, Any]]) -> Response:
        try:
            await self._watch.wait()
            return JSONResponse(shape(await self.outcome()), headers=self.headers)
        except Refused as refusal:
            # Moot has retried already; OpenAI's SDKs would otherwise repeat the whole run twice.
            return errors.response(refusal, self.headers | {"x-should-retry": "false"})

    async def pieces(self, *, reasoning: bool) -> AsyncIterator[Piece | None]:
        """Joined up, they are the stored answer. None asks for a keep-alive."""
        transcript, spoke = Transcript(self.run.sampling.stop or ()), time.monotonic()
        try:
            async for heard in self._watch.follow():
                piece = heard and transcript.add(heard if isinstance(heard, Chunk) else heard.message)
                shown = piece if piece and (reasoning or piece.of != "reasoning") else None
                if shown or time.monotonic() - spoke > _LONGEST_SILENCE:
                    yield shown
                    spoke = time.monotonic()
            state = await self.outcome()
            for piece in transcript.finish(state.final_answer or "", state.tool_calls):
                yield piece
        except Contradiction:
            self._awaited = False
            message = (
                "The answer was interrupted, and does not continue the text already sent. "
                f"The run's outcome is at /v1/runs/{self.run.id}."
            )
            raise Refused(500, "stream_interrupted", message) from None

    async def outcome(self) -> RunState:
        """Of a run that has ended with an answer. Otherwise raises the reason."""
        self._awaited = False
        self._state = self._state or await self._caller.state(self.run.id, self._watch)
        if self._state is None or self._state.final_answer is None:
            raise errors.unanswered(self.run.id, self._state)
        return self._state

    async def _notice_leaving(self, request: Request) -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        await self._cancel()

    async def _cancel(self) -> None:
        """A client that leaves cannot come back for its answer, so the models are spared."""
        desk = self._caller.desk
        if self._awaited and (desk.host.deserted or not desk.closing):
            with contextlib.suppress(nats.errors.Error):
                await desk.host.archive.cancel(self.run)
