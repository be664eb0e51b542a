"""The one module that calls LiteLLM."""

import asyncio
import logging
import math
import os
import re
import time
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlsplit

from moot_contracts.hints import Channel
from moot_contracts.values import Confidence, Finish, Usage
from moot_runtime.errors import ModelError, ModelUnavailable, OutOfTime, PromptTooLong
from moot_runtime.local.server import LocalServer
from moot_runtime.models import spans
from moot_runtime.models.fit import tokens, tokens_in
from moot_runtime.models.replies import ReasoningSplitter
from moot_runtime.models.seam import Listener, Prompt, Reply
from moot_runtime.models.slots import Slots
from moot_runtime.secrecy import scrubbed
from moot_runtime.settings import ModelSettings

_OPTIONAL = ("response_format", "logprobs", "stream_options")
"""Parameters that Moot can do without, when a back end refuses them."""
_TOO_LONG = re.compile(r"context[ _](size|length|window)|too many tokens|prompt is too long", re.IGNORECASE)
_WRAPPING = re.compile(r"(litellm\.\w+|\w+(Error|Exception))(: | - )")
_SELF_HOSTED = ("ollama", "ollama_chat", "hosted_vllm", "lm_studio", "llamafile")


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


@dataclass
class _Progress:
    """What a call has produced so far."""

    listener: Listener | None
    splitter: ReasoningSplitter = field(default_factory=ReasoningSplitter)
    texts: dict[Channel, list[str]] = field(default_factory=lambda: {"content": [], "reasoning": []})
    logprobs: list[float] = field(default_factory=list)
    finish: Finish = "stop"
    usage: Any = None
    caveat: str | None = None

    async def take(self, chunk: Any) -> None:
        self.usage = getattr(chunk, "usage", None) or self.usage
        for choice in chunk.choices[:1]:
            await self.emit([("reasoning", getattr(choice.delta, "reasoning_content", None) or "")])
            await self.emit(pieces := self.splitter.feed(choice.delta.content or ""))
            if any(channel == "content" for channel, _ in pieces):
                scored = getattr(getattr(choice, "logprobs", None), "content", None) or ()
                self.logprobs += [token.logprob for token in scored]
            if choice.finish_reason == "length":
                self.finish = "length"
            elif choice.finish_reason == "content_filter":
                self.finish, self.caveat = "length", "The model's content filter cut the answer short."

    async def emit(self, pieces: list[tuple[Channel, str]]) -> None:
        for channel, text in pieces:
            if text:
                self.texts[channel].append(text)
                if self.listener:
                    await self.listener(channel, text)

    def reply(self, prompt: Prompt) -> Reply:
        text, reasoning = "".join(self.texts["content"]), "".join(self.texts["reasoning"])
        usage = Usage(
            model_calls=1,
            prompt_tokens=getattr(self.usage, "prompt_tokens", 0) or tokens_in(prompt.turns),
            completion_tokens=getattr(self.usage, "completion_tokens", 0) or tokens(reasoning + text),
        )
        confidence = None
        if self.logprobs:
            mean = min(0, sum(self.logprobs) / len(self.logprobs))
            confidence = Confidence(value=math.exp(mean), basis="logprobs")
        return Reply(text, self.finish, usage, confidence, self.caveat)


class LiteLLMModel:
    def __init__(self, settings: ModelSettings, slots: Slots, local: LocalServer | None) -> None:
        self._settings = settings
        self._slots = slots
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
        progress = _Progress(listener)
        with spans.chat(self._settings, self._provider, prompt) as record:
            try:
                if until <= time.time():
                    raise OutOfTime
                async with asyncio.timeout(until - time.time()), self._slots.taken():
                    await self._call(await self._arguments(prompt, until), progress)
            except TimeoutError:
                progress.finish = "deadline"
            await progress.emit(progress.splitter.close())
            reply = progress.reply(prompt)
            record(reply)
            if reply.text.strip():
                return reply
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

    async def _arguments(self, prompt: Prompt, until: float) -> dict[str, Any]:
        settings = self._settings
        arguments: dict[str, Any] = {
            "model": f"{self._provider}/{self._name}",
            "messages": [turn.model_dump() for turn in prompt.turns],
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
            arguments["num_ctx"] = self._context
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

    async def _call(self, arguments: dict[str, Any], progress: _Progress) -> None:
        """When the back end answers 400, tries again without what it may not support, and remembers."""
        dropped = set(self._refused)
        while True:
            sent = {key: value for key, value in arguments.items() if key.removeprefix("top_") not in dropped}
            try:
                await self._stream(sent, progress)
            except _litellm().exceptions.openai.OpenAIError as error:
                fault = self._explain(error, arguments["api_key"])
                optional = {key for key in _OPTIONAL if key in sent}
                refusal = getattr(error, "status_code", None) in (400, 422, 501)
                if (
                    not (refusal and optional)
                    or isinstance(fault, PromptTooLong)
                    or any(progress.texts.values())
                ):
                    raise fault from None
                dropped |= {key for key in optional if key in str(error)} or {
                    min(optional, key=_OPTIONAL.index)
                }
            else:
                self._refused = dropped
                return

    async def _stream(self, arguments: dict[str, Any], progress: _Progress) -> None:
        stream = await _litellm().acompletion(**arguments)
        try:
            async for chunk in stream:
                await progress.take(chunk)
        finally:
            await stream.aclose()

    def _explain(self, error: Exception, key: str | None) -> ModelError:
        status = getattr(error, "status_code", None) or 500
        said = scrubbed(_WRAPPING.sub("", str(error)).strip().partition("\n")[0], [key])[:400]
        base = self._settings.api_base
        model = self._settings.name + (f" at {urlsplit(base).netloc.rpartition('@')[2]}" if base else "")
        if status in (400, 413) and _TOO_LONG.search(said):
            return PromptTooLong(f"The prompt is too long for {model}; lower its `context` setting: {said}")
        if status in (401, 403):
            return ModelError(f"The back end of {model} did not accept the API key (status {status}).")
        if status == 404:
            return ModelError(f"The back end does not know the model {model}; check its name and URL: {said}")
        if status in (408, 409, 429) or status >= 500:
            return ModelUnavailable(f"The model {model} is unreachable or unavailable: {said}")
        return ModelError(f"The model {model} refused the request: {said}")
