"""A node's dependencies for one message, and the tally of what it spent."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from opentelemetry import trace

from moot_contracts.hints import Channel, Chunk
from moot_contracts.messages import Began, Message
from moot_contracts.values import Conversation, ToolCall, Turn, Usage, Visit
from moot_runtime import flow
from moot_runtime.errors import ModelError, OutOfTime, PromptTooLong, Unsupported
from moot_runtime.log.runlog import RunLog
from moot_runtime.models.exchanges import in_words
from moot_runtime.models.fit import fit_prompt, tokens_in
from moot_runtime.models.pool import Models
from moot_runtime.models.seam import Listener, Prompt, Reply
from moot_runtime.observing import telemetry

_NOTHING = Usage()


class Step:
    def __init__(
        self,
        message: Message,
        log: RunLog,
        models: Models,
        *,
        service: str,
        delivery: int,
        until: float,
        will_retry: bool = False,
    ) -> None:
        self.log = log
        self._service = service
        self._since = time.time()
        self._delivery = delivery
        self.until = until
        self.usage = _NOTHING
        self.notes: list[str] = []
        """What the run's state should say about this step, such as that a prompt was cut."""
        self._message = message
        self._models = models
        self.will_retry = will_retry

    async def turns(self, conversation: Conversation) -> tuple[Turn, ...]:
        """Earlier calls of the caller's own tools are put into words."""
        return in_words(await self.log.turns(conversation))

    async def room(self, model: str, reply_tokens: int | None = None) -> int:
        """How many tokens a prompt to that model may have. The first call waits for it to load."""
        try:
            async with asyncio.timeout(self.until - time.time()):
                return await self._models.get(model).room(reply_tokens)
        except TimeoutError:
            raise OutOfTime("the model was still loading at the deadline") from None

    async def ask(self, model: str, prompt: Prompt, *, show: Channel | None = None) -> Reply:
        """Calls a model, named as in the settings. `show` streams its text to the user."""
        room = await self.room(model, prompt.sampling.max_tokens)
        listener = self._listener(show) if show else None
        try:
            return await self._ask_within(room, model, prompt, listener)
        except PromptTooLong:
            if prompt.whole:
                raise
            # Token counts are estimates, and a back end may have less room than the settings say.
            return await self._ask_within(min(room, tokens_in(prompt.turns)) // 2, model, prompt, listener)

    async def try_ask(self, model: str, prompt: Prompt, *, show: Channel | None = None) -> Reply | None:
        """For a call that the run can do without: when retries are used up, notes why and returns None."""
        try:
            return await self.ask(model, prompt, show=show)
        except (ModelError, OutOfTime) as error:
            if error.transient and self.will_retry:
                raise
            self.notes.append(f"went on without the model: {error}")
            return None

    async def first_time(self) -> bool:
        """True once for a task, however often it is delivered: ask before an act that cannot be repeated."""
        mine = Began(run=self._message.run, task=self._message.name, token=secrets.token_hex(8))
        return (await self.log.write(mine)).message == mine

    async def store(self, message: Message, outcome: str = "ok") -> Message:
        """Writes a message with the tally since the last one, and returns what stands in its place."""
        visit = Visit(
            node=self._service,
            start=self._since,
            end=time.time(),
            outcome=outcome,
            usage=self.usage,
            notes=tuple(self.notes),
            traceparent=telemetry.headers().get("traceparent"),
        )
        self._since, self.usage, self.notes = visit.end, _NOTHING, []
        return (
            await self.log.write(message.model_copy(update={"visit": visit}), self._message.subject)
        ).message

    async def tell(self, line: str) -> None:
        """Shows progress to whoever is watching."""
        await self._listener("reasoning")("reasoning", f"{line}\n")

    def link(self, messages: Iterable[Message]) -> None:
        """Ties this step's span to those that produced the messages."""
        span = trace.get_current_span()
        for message in messages if span.is_recording() else ():
            if message.visit and message.visit.traceparent:
                span.add_link(telemetry.span_context(message.visit.traceparent))

    async def _ask_within(self, room: int, model: str, prompt: Prompt, listener: Listener | None) -> Reply:
        fitted = fit_prompt(prompt, room)
        try:
            reply = await self._models.get(model).complete(
                replace(prompt, turns=fitted.turns), until=self.until, listener=listener
            )
        except (ModelError, OutOfTime) as error:
            self.usage += Usage(model_calls=0 if isinstance(error, Unsupported) else 1)
            raise
        self.usage += reply.usage
        self.notes += [*fitted.notes, *reply.notes]
        return replace(reply, caveat=reply.caveat or fitted.caveat)

    def _listener(self, show: Channel) -> Listener:
        message = self._message
        writer = flow.outcome(message) or message.subject
        offsets: Counter[Channel | ToolCall] = Counter()

        async def listen(kind: Channel | ToolCall, text: str) -> None:
            place = show if kind == "content" else kind
            chunk = Chunk(
                channel="reasoning" if isinstance(place, ToolCall) else place,
                call=place if isinstance(place, ToolCall) else None,
                writer=writer,
                attempt=self._delivery,
                offset=offsets[place],
                text=text,
            )
            offsets[place] += len(text)
            await self.log.hint(message.run.id, chunk)

        return listen
