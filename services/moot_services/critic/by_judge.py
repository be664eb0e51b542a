"""Asks the judge model whether one passage supports one claim."""

from moot_runtime.models.seam import system, user
from moot_runtime.step import Step
from moot_runtime.verdicts import chance_of_yes

_INSTRUCTIONS = "You check a claim against a passage."
# Small models have met this wording in training, and do better on it than on examples of our own.
_ASKING = "Premise: {}\nHypothesis: {}\nDoes the premise entail the hypothesis? Answer Yes or No."
_SURE = 0.55
"""The least probability of a Yes that counts, where the back end gives one. Models lean towards Yes."""


async def supports(passage: str, claim: str, model: str, step: Step) -> bool | None:
    """None if the model cannot tell."""
    turns = [system(_INSTRUCTIONS), user(_ASKING.format(passage, claim))]
    chance = await chance_of_yes(turns, model, step)
    return None if chance is None or 0.5 < chance < _SURE else chance >= _SURE
