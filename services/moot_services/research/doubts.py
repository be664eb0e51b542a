"""A second opinion on passages that code would pass over, for the modes that can afford one."""

from moot_contracts.values import Source
from moot_runtime.models.fit import cut
from moot_runtime.models.seam import system, user
from moot_runtime.step import Step
from moot_runtime.text.claims import whole
from moot_runtime.verdicts import chance_of_yes

_INSTRUCTIONS = "You say whether a passage answers a question."
_ASKING = "Passage: {}\nQuestion: {}\nCan the question be answered from the passage? Answer Yes or No."
_SURE = 0.8
"""A small model says Yes to almost any passage on the subject, but less surely."""
_TOKENS_SHOWN = 300


async def answers(source: Source, question: str, model: str, step: Step) -> bool:
    passage = cut(" ".join(whole(source).split()), _TOKENS_SHOWN)
    turns = [system(_INSTRUCTIONS), user(_ASKING.format(passage, question))]
    return (await chance_of_yes(turns, model, step) or 0) >= _SURE
