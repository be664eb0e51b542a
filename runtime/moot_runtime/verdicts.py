"""Puts a yes-or-no question to a model."""

import re
from collections.abc import Sequence

from moot_contracts.values import Sampling, Turn
from moot_runtime.models.seam import Prompt, Reply
from moot_runtime.step import Step


async def chance_of_yes(turns: Sequence[Turn], model: str, step: Step) -> float | None:
    """0 or 1 from a back end that gives no probabilities, and None if the model cannot tell.

    One token is enough, except for a model that reasons first.
    """
    reply = await step.try_ask(model, Prompt(turns, Sampling(temperature=0, max_tokens=1), logprobs=True))
    if _word(reply) is None:
        reply = await step.try_ask(model, Prompt(turns, Sampling(temperature=0)))
    if not (reply and (word := _word(reply))):
        return None
    # The word was the likeliest token, so it outweighs the other even when it has under half of the whole.
    conviction = max(0.51, reply.confidence.value) if reply.confidence else 1
    return conviction if word == "yes" else 1 - conviction


def _word(reply: Reply | None) -> str | None:
    said = re.match(r"\W*(?:answer\W+)?(yes|no)\b", reply.text.lower()) if reply else None
    return said[1] if said else None
