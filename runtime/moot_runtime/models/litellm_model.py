"""The one module that calls LiteLLM."""

import asyncio
import contextlib
import logging
import os
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import cache
from typing import Any

from moot_runtime.errors import ModelError, OutOfTime, PromptTooLong, Unsupported
from moot_runtime.local.server import LocalServer
from moot_runtime.models import ollama, spans, wire
from moot_runtime.models.exchanges import has_exchanges
from moot_runtime.models.progress import Progress
from moot_runtime.models.refusals import REFUSALS, explain
from moot_runtime.models.seam import Listener, Prompt, Reply
from moot_runtime.models.slots import Slots
from moot_runtime.settings import ModelSettings

_Release = Callable[[], Awaitable[None]]

_OPTIONAL = ("response_format", "logprobs", "stream_options")
"""Parameters that Moot can do without, when a back end refuses them."""
_SELF_HOSTED = ("ollama", "ollama_chat", "hosted_vllm", "lm_studio", "llamafile")
_PENALTIES = ("frequency_penalty", "presence_penalty")


@cache
def _litellm() -> Any:
    """Takes seconds, so it is imported in a thread and only by a process that calls a model."""
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")  # or it fetches a price list
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")  # or it loads any .env file that it finds
    import litellm

    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    litellm.drop_params = True
    logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)  # its errors quote prompts; ours replace them
    return litellm


class LiteLLMModel:
    def __init__(self, settings: ModelSettings, slots: Slots | None, local: LocalServer | None) -> None:
        """Without `slots` its calls do not queue, and so need no bus."""
        self._settings = settings
        self._turn = slots.taken if slots else contextlib.nullcontext
        self._local = local
        self._name = settings.name
        self._provider = ""
        self._context = settings.assumed_context
        self._refused: set[str] = set()

    async def room(self, reply_tokens: int | None) -> int:
        if not self._provider:
            await asyncio.gather(self._resolve(), *([self._local.address()] if self._local else []))
        reserved = reply_tokens or self._settings.max_tokens or self._context // 4
        return self._context - min(reserved, self._context // 2)

    async def complete(self, prompt: Prompt, *, until: float, listener: Listener | None = None) -> Reply:
        await self._resolve()
        await self._check(prompt)
        progress = Progress(prompt, listener)
        with spans.chat(self._settings, self._provider, prompt) as record:
            try:
                if until <= time.time():
                    raise OutOfTime
                async with asyncio.timeout(until - time.time()), contextlib.AsyncExitStack() as slot:
                    await slot.enter_async_context(self._turn())
                    await self._call(await self._arguments(prompt, until), progress, slot.aclose)
            except TimeoutError:
                progress.finish = "deadline"
            reply = await progress.reply()
            record(reply)
            if reply.text.strip() or reply.tool_calls or prompt.preamble is not None:
                return replace(reply, notes=self._unheeded(prompt))
            if reply.finish == "deadline":
                raise OutOfTime(f"the model {self._settings.name} gave no answer before the deadline")
            how = "reasoning but no answer" if progress.texts["reasoning"] else "an empty reply"
            raise ModelError(f"The model {self._settings.name} returned {how}.")

    async def _resolve(self) -> None:
        if self._provider:
            return
        litellm = await asyncio.to_thread(_litellm)
        prefix, slash, rest = self._settings.name.partition("/")
        if slash and prefix in litellm.provider_list and not self._local:
            self._name, provider = rest, prefix
        elif self._local or self._settings.api_base:
            provider = "openai"
        elif not (provider := litellm.model_cost.get(self._name, {}).get("litellm_provider")):
            raise ModelError(
                f"The model name {self._name!r} names no LiteLLM provider. Write it as ollama_chat/NAME, "
                "openai/NAME and so on, or as local/OWNER/REPO for Moot to run it from Hugging Face."
            )
        # A model that the user serves may have been given far less room than its makers state.
        if not (self._settings.context or self._local or self._settings.api_base or provider in _SELF_HOSTED):
            known = litellm.model_cost.get(self._settings.name) or litellm.model_cost.get(self._name, {})
            self._context = known.get("max_input_tokens") or self._context
        self._provider = provider

    async def _check(self, prompt: Prompt) -> None:
        """Refuses what the back end would take and then silently leave out."""
        if not prompt.whole:
            return
        tooled = (prompt.demands and prompt.demands.tools) or has_exchanges(prompt.turns)
        if tooled and self._local and not await self._local.takes_tools():
            raise Unsupported(f"The chat template of {self._settings.name} has no place for tools.")
        if self._provider.startswith("ollama"):
            await ollama.check(self._settings, self._context, prompt)

    def _unheeded(self, prompt: Prompt) -> tuple[str, ...]:
        """LiteLLM drops what a provider does not have. Moot enforces `stop` itself."""
        given = prompt.sampling.model_dump(exclude_none=True, exclude={"stop", "max_tokens"})
        if not given or self._provider.startswith("ollama"):
            return ()
        known = _litellm().get_supported_openai_params(self._name, self._provider) or given
        return tuple(f"{self._settings.name} does not take `{name}`" for name in given if name not in known)

    async def _arguments(self, prompt: Prompt, until: float) -> dict[str, Any]:
        settings = self._settings
        arguments: dict[str, Any] = {
            "model": f"{self._provider}/{self._name}",
            "messages": list(map(wire.message, prompt.turns)),
            "api_base": settings.api_base,
            "api_key": self._key(),
            "max_tokens": settings.max_tokens or (self._context // 2 if self._local else None),
            "stream": True,  # always: closing the stream is what stops a cancelled call
            "stream_options": {"include_usage": True},
            "max_retries": 0,
            "timeout": until - time.time() + 5,
            **prompt.sampling.model_dump(mode="json", exclude_none=True),
        }
        if self._local:
            arguments |= await self._local.address()
        if self._provider.startswith("ollama"):
            # LiteLLM would drop one penalty, and send the other as `repeat_penalty`, which has another scale.
            arguments |= {"num_ctx": self._context, "allowed_openai_params": list(_PENALTIES)}
            arguments |= {"repeat_penalty": 1} if "frequency_penalty" in arguments else {}
        if prompt.logprobs:
            arguments |= {"logprobs": True, "top_logprobs": 1}
        if prompt.schema:
            schema = {"name": "reply", "schema": dict(prompt.schema)}
            arguments["response_format"] = {"type": "json_schema", "json_schema": schema}
        return arguments

    def _key(self) -> str | None:
        if variable := self._settings.api_key_env:
            if key := os.environ.get(variable):
                return key
            raise ModelError(
                f"The model {self._settings.name} needs its key in {variable}, which is not set."
            )
        keyless = self._provider == "openai" and self._settings.api_base and not os.getenv("OPENAI_API_KEY")
        return "none" if keyless else None

    async def _call(self, arguments: dict[str, Any], progress: Progress, release: _Release) -> None:
        """When the back end answers 400, tries again without what it may not support, and remembers."""
        dropped, prompt = set(self._refused), progress.prompt
        demanded = wire.demanded(prompt.demands)
        while True:
            sent = {key: value for key, value in arguments.items() if key.removeprefix("top_") not in dropped}
            try:
                await self._stream(sent | demanded, progress, release)
            except _litellm().exceptions.openai.OpenAIError as error:
                relayed = prompt.whole and not progress.begun
                fault = explain(error, self._settings, arguments["api_key"], relayed=relayed)
                optional = {key for key in _OPTIONAL if key in sent}
                ours = getattr(error, "status_code", None) in REFUSALS and optional
                theirs = any(key in str(error) for key in demanded)
                if not ours or theirs or isinstance(fault, PromptTooLong) or progress.begun:
                    raise fault from None
                dropped |= {key for key in optional if key in str(error)} or {
                    min(optional, key=_OPTIONAL.index)
                }
            else:
                # A caller's schema may be what was wrong, which says nothing of the back end.
                self._refused = self._refused if prompt.whole else dropped
                return

    async def _stream(self, arguments: dict[str, Any], progress: Progress, release: _Release) -> None:
        stream = await _litellm().acompletion(**arguments)
        try:
            async for chunk in stream:
                await progress.take(chunk)
                if progress.given_up:
                    break
                if any(choice.finish_reason for choice in chunk.choices):
                    await release()  # the back end is free while LiteLLM adds up the reply
        finally:
            await stream.aclose()
