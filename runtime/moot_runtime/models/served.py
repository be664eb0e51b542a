"""A model on its back end: the queue, the deadline, and doing without what the back end refuses."""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import replace
from typing import Any

from moot_runtime.errors import ModelError, OutOfTime, PromptTooLong, Unsupported
from moot_runtime.local.server import LocalServer
from moot_runtime.models import loopback, ollama, providers, spans, wire
from moot_runtime.models.chunks import StreamChunk
from moot_runtime.models.exchanges import has_exchanges
from moot_runtime.models.progress import Progress
from moot_runtime.models.refusals import REFUSALS, Refusal, explain
from moot_runtime.models.seam import Listener, Prompt, Reply
from moot_runtime.models.slots import Slots
from moot_runtime.settings import ModelSettings

_Release = Callable[[], Awaitable[None]]

_OPTIONAL = ("response_format", "logprobs", "stream_options")
"""Parameters that Moot can do without, when a back end refuses them."""


class ServedModel:
    def __init__(self, settings: ModelSettings, slots: Slots | None, local: LocalServer | None) -> None:
        """Without `slots` its calls do not queue, and so need no bus."""
        self._settings = settings
        self._turn = slots.taken if slots else contextlib.nullcontext
        self._local = local
        self._direct = loopback.reaches(settings)
        self._route: providers.Route | None = None
        self._refused: set[str] = set()

    async def room(self, reply_tokens: int | None) -> int:
        context = (await self._resolve()).context
        reserved = reply_tokens or self._settings.max_tokens or context // 4
        return context - min(reserved, context // 2)

    async def complete(self, prompt: Prompt, *, until: float, listener: Listener | None = None) -> Reply:
        route = await self._resolve()
        await self._check(route, prompt)
        progress = Progress(prompt, listener)
        with spans.chat(self._settings, route.provider, prompt) as record:
            try:
                if until <= time.time():
                    raise OutOfTime
                async with asyncio.timeout(until - time.time()), contextlib.AsyncExitStack() as slot:
                    await slot.enter_async_context(self._turn())
                    await self._call(route, progress, until, slot.aclose)
            except TimeoutError:
                progress.finish = "deadline"
            reply = await progress.reply()
            record(reply)
            if reply.text.strip() or reply.tool_calls or prompt.preamble is not None:
                return replace(reply, notes=self._unheeded(route, prompt))
            if reply.finish == "deadline":
                raise OutOfTime(f"the model {self._settings.name} gave no answer before the deadline")
            how = "reasoning but no answer" if progress.texts["reasoning"] else "an empty reply"
            raise ModelError(f"The model {self._settings.name} returned {how}.")

    async def _resolve(self) -> providers.Route:
        """The first call waits for whatever has to be loaded."""
        settings = self._settings
        if self._route is None and self._direct:
            if self._local:
                await self._local.address()
            name = settings.name.removeprefix("openai/")
            self._route = providers.Route("openai", name, settings.assumed_context)
        elif self._route is None:
            self._route = await asyncio.to_thread(providers.route, settings)
        return self._route

    async def _check(self, route: providers.Route, prompt: Prompt) -> None:
        """Refuses what the back end would take and then silently leave out."""
        if not prompt.whole:
            return
        tooled = (prompt.demands and prompt.demands.tools) or has_exchanges(prompt.turns)
        if tooled and self._local and not await self._local.takes_tools():
            raise Unsupported(f"The chat template of {self._settings.name} has no place for tools.")
        if route.provider.startswith("ollama"):
            await ollama.check(self._settings, route.context, prompt)

    def _unheeded(self, route: providers.Route, prompt: Prompt) -> tuple[str, ...]:
        """Moot enforces `stop` itself."""
        given = prompt.sampling.model_dump(exclude_none=True, exclude={"stop", "max_tokens"})
        dropped = [] if self._direct else providers.dropped(route, given)
        return tuple(f"{self._settings.name} does not take `{name}`" for name in dropped)

    async def _address(self, route: providers.Route) -> tuple[str | None, str | None]:
        """The API base and key. Where one is None, LiteLLM finds the provider's own."""
        settings = self._settings
        if self._local:
            address = await self._local.address()
            return address["api_base"], address["api_key"]
        if variable := settings.api_key_env:
            if key := os.environ.get(variable):
                return settings.api_base, key
            raise ModelError(f"The model {settings.name} needs its key in {variable}, which is not set.")
        if route.provider == "openai" and settings.api_base:
            return settings.api_base, os.getenv("OPENAI_API_KEY") or "none"
        return settings.api_base, None

    async def _call(
        self, route: providers.Route, progress: Progress, until: float, release: _Release
    ) -> None:
        """When the back end answers 400, tries again without what it may not support, and remembers."""
        dropped, prompt = set(self._refused), progress.prompt
        limit = self._settings.max_tokens or (route.context // 2 if self._local else None)
        body, demanded = wire.body(route.name, prompt, limit), wire.demanded(prompt.demands)
        base, key = await self._address(route)
        while True:
            sent: dict[str, Any] = {k: v for k, v in body.items() if k.removeprefix("top_") not in dropped}
            if self._direct and base and key:
                chunks = loopback.stream(sent | demanded, base, key)
            else:
                chunks = providers.stream(route, sent | demanded, base, key, until - time.time() + 5)
            try:
                await _read(chunks, progress, release)
            except Refusal as refusal:
                fault = explain(refusal, self._settings, key, relayed=prompt.whole and not progress.begun)
                optional = {name for name in _OPTIONAL if name in sent}
                ours = refusal.status in REFUSALS and optional
                theirs = any(name in str(refusal) for name in demanded)
                if not ours or theirs or isinstance(fault, PromptTooLong) or progress.begun:
                    raise fault from None
                named = {name for name in optional if name in str(refusal)}
                dropped |= named or {min(optional, key=_OPTIONAL.index)}
            else:
                # A caller's schema may be what was wrong, which says nothing of the back end.
                self._refused = self._refused if prompt.whole else dropped
                return


async def _read(chunks: AsyncGenerator[StreamChunk], progress: Progress, release: _Release) -> None:
    async with contextlib.aclosing(chunks):
        async for chunk in chunks:
            await progress.take(chunk)
            if progress.given_up:
                break
            if chunk.last:
                await release()  # the back end is free while the reply is added up
