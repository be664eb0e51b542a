"""Asks the judge model whether one passage supports one claim."""

import re

from moot_contracts.values import Sampling
from moot_runtime.models.seam import Prompt, Reply, system, user
from moot_runtime.step import Step

_INSTRUCTIONS = "You check a claim against a passage."
# Small models have met this wording in training, and do better on it than on examples of our own.
_ASKING = "Premise: {}\nHypothesis: {}\nDoes the premise entail the hypothesis? Answer Yes or No."
_SURE = 0.55
"""The least probability of a Yes that counts, where the back end gives one. Models lean towards Yes."""


async def supports(passage: str, claim: str, model: str, step: Step) -> bool | None:
    """None if the model cannot tell. One token is enough, except for a model that reasons first."""
    turns = [system(_INSTRUCTIONS), user(_ASKING.format(passage, claim))]
    reply = await step.try_ask(model, Prompt(turns, Sampling(temperature=0, max_tokens=1), logprobs=True))
    if _word(reply) is None:
        reply = await step.try_ask(model, Prompt(turns, Sampling(temperature=0)))
    match _word(reply):
        case "yes" if not (reply and reply.confidence and reply.confidence.value < _SURE):
            return True
        case "no":
            return False
    return None


def _word(reply: Reply | None) -> str | None:
    said = re.match(r"\W*(?:answer\W+)?(yes|no)\b", reply.text.lower()) if reply else None
    return said[1] if said else None
