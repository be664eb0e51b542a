"""Models that stand in for one another, in order."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace

from moot_contracts.hints import Channel
from moot_contracts.values import ToolCall, Usage
from moot_runtime.errors import ModelError, ModelUnavailable
from moot_runtime.models.fit import fit_prompt
from moot_runtime.models.seam import Listener, Model, Prompt, Reply


class _Spoke(Exception):
    """The model failed after some of its answer had been passed on, which no other can continue."""


class Fallbacks:
    def __init__(self, models: Sequence[tuple[str, Model]], patience: float) -> None:
        self._models = models
        self._patience = patience

    async def room(self, reply_tokens: int | None) -> int:
        """That of the first model that can be loaded. A prompt is cut again for one with less."""
        for _, model in self._models[:-1]:
            try:
                return await model.room(reply_tokens)
            except ModelError:
                continue
        return await self._models[-1][1].room(reply_tokens)

    async def complete(self, prompt: Prompt, *, until: float, listener: Listener | None = None) -> Reply:
        faults: list[ModelError] = []
        for place, (name, model) in enumerate(self._models, 1):
            patience = min(self._patience, (until - time.time()) / 2) if place < len(self._models) else None
            try:
                reply = await _attempt(name, model, prompt, until, listener, patience)
            except _Spoke as spoke:
                raise spoke.args[0] from None
            except ModelError as error:
                faults.append(error)
                continue
            notes = tuple(f"{name} stood in: {fault}" for fault in faults)
            usage = reply.usage + Usage(model_calls=len(faults))
            return replace(reply, usage=usage, notes=reply.notes + notes)
        kind = ModelUnavailable if any(fault.transient for fault in faults) else type(faults[-1])
        raise kind(" ".join(map(str, faults)))


async def _attempt(
    name: str, model: Model, prompt: Prompt, until: float, listener: Listener | None, patience: float | None
) -> Reply:
    spoke = False

    async def listen(channel: Channel | ToolCall, text: str) -> None:
        nonlocal spoke
        silence.reschedule(None)
        if listener:
            spoke |= channel != "reasoning"
            await listener(channel, text)

    try:
        async with asyncio.timeout(patience) as silence:
            fitted = fit_prompt(prompt, await model.room(prompt.sampling.max_tokens))
            reply = await model.complete(replace(prompt, turns=fitted.turns), until=until, listener=listen)
    except TimeoutError:
        raise ModelUnavailable(f"The model {name} wrote nothing for {patience:.0f} s.") from None
    except ModelError as error:
        if spoke:
            raise _Spoke(error) from None
        raise
    return replace(reply, notes=(*fitted.notes, *reply.notes), caveat=reply.caveat or fitted.caveat)
