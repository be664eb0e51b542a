"""What a streamed model call has produced so far."""

import math
import secrets
from dataclasses import dataclass, field

from moot_contracts.hints import Channel
from moot_contracts.values import Confidence, Finish, ToolCall, Usage
from moot_runtime.models import wire
from moot_runtime.models.chunks import CallDelta, Choice, Counts, Delta, Function, StreamChunk
from moot_runtime.models.fit import tokens
from moot_runtime.models.replies import ReasoningSplitter
from moot_runtime.models.seam import Listener, Prompt, Reply

_FIRST_LOOK = 200
"""Characters. Each look at whether a reply has gone astray reads all of it, so they grow rarer."""


@dataclass
class Progress:
    prompt: Prompt
    listener: Listener | None
    splitter: ReasoningSplitter = field(default_factory=ReasoningSplitter)
    texts: dict[Channel, list[str]] = field(default_factory=lambda: {"content": [], "reasoning": []})
    calls: dict[ToolCall, list[str]] = field(default_factory=dict)
    """The pieces of each call's arguments."""
    logprobs: list[float] = field(default_factory=list)
    finish: Finish = "stop"
    usage: Counts = field(default_factory=Counts)
    caveat: str | None = None
    _written: int = 0
    _next_look: float = _FIRST_LOOK
    _astray: bool = False
    _open: dict[int | None, tuple[str | None, ToolCall | None]] = field(default_factory=dict)
    """By the back end's index: the ID that it gave, and the call, unless that is left out."""

    @property
    def begun(self) -> bool:
        return bool(self.calls) or any(self.texts.values())

    @property
    def given_up(self) -> bool:
        """It has gone astray; or only a tool call was wanted, and the model has settled into prose."""
        return self._astray or (self._holding and self._written > (self.prompt.preamble or 0))

    @property
    def _holding(self) -> bool:
        return self.prompt.preamble is not None and not self.calls

    async def take(self, chunk: StreamChunk) -> None:
        self.usage = chunk.usage or self.usage
        if chunk.choices:
            await self._take_choice(chunk.choices[0])
        if self.prompt.astray and self._written >= self._next_look:
            self._next_look = self._written * 1.25
            if self.prompt.astray("".join(self.texts["content"])):
                self._astray, self.finish = True, "length"

    async def reply(self) -> Reply:
        await self._emit(self.splitter.close())
        text, reasoning = "".join(self.texts["content"]), "".join(self.texts["reasoning"])
        calls = tuple(
            call.model_copy(update={"arguments": "".join(pieces) or "{}"})
            for call, pieces in self.calls.items()
        )
        written = reasoning + text + "".join(call.name + call.arguments for call in calls)
        usage = Usage(
            model_calls=1,
            prompt_tokens=self.usage.prompt_tokens or wire.estimate(self.prompt),
            completion_tokens=self.usage.completion_tokens or tokens(written),
        )
        confidence = None
        if self.logprobs:
            mean = min(0, sum(self.logprobs) / len(self.logprobs))
            confidence = Confidence(value=math.exp(mean), basis="logprobs")
        return Reply(text, self.finish, usage, confidence, self.caveat, tool_calls=calls)

    async def _take_choice(self, choice: Choice) -> None:
        delta = choice.delta or Delta()
        pieces = self.splitter.feed(delta.content or "")
        await self._emit([("reasoning", delta.reasoning or ""), *pieces])
        if choice.logprobs and any(channel == "content" for channel, _ in pieces):
            scored = choice.logprobs.content or ()
            self.logprobs += [token.logprob for token in scored if token.logprob is not None]
        for call in delta.tool_calls or ():
            await self._take_call(call)
        if choice.finish_reason == "length":
            self.finish = "length"
        elif choice.finish_reason == "content_filter":
            self.finish, self.caveat = "length", "The model's content filter cut the answer short."

    async def _emit(self, pieces: list[tuple[Channel, str]]) -> None:
        for channel, text in pieces:
            if text:
                self.texts[channel].append(text)
                self._written += len(text) if channel == "content" else 0
                if not (channel == "content" and self._holding):
                    await self._tell(channel, text)

    async def _take_call(self, delta: CallDelta) -> None:
        function = delta.function or Function()
        name, arguments = function.name or "", function.arguments or ""
        given, call = self._open.get(delta.index, (None, None))
        # Some back ends give every call the index 0.
        fresh = name and (delta.index not in self._open or delta.id not in (None, "", given))
        if fresh:
            call = await self._begin(delta.id, name)
            self._open[delta.index] = delta.id, call
        if call and (fresh or arguments):
            self.calls[call].append(arguments)
            await self._tell(call, arguments)

    async def _begin(self, given: str | None, name: str) -> ToolCall | None:
        """Not every back end heeds `tool_choice` and `parallel_tool_calls`, so they are enforced here."""
        demands = self.prompt.demands
        if not (demands and demands.tools) or demands.tool_choice == "none":
            return None
        if (demands.named and name != demands.named) or (demands.parallel is False and self.calls):
            return None
        if self._holding and (held := "".join(self.texts["content"])):
            await self._tell("content", held)
        unique = given and all(call.id != given for call in self.calls)
        call = ToolCall(id=given if given and unique else call_id(), name=name)
        self.calls[call] = []
        return call

    async def _tell(self, about: Channel | ToolCall, text: str) -> None:
        if self.listener:
            await self.listener(about, text)


def call_id() -> str:
    return f"call_{secrets.token_hex(12)}"
