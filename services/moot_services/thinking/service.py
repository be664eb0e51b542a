"""The thinking node."""

from functools import partial

from moot_contracts.messages import Merge, Think
from moot_contracts.values import Thought
from moot_runtime.briefing import part_of
from moot_runtime.models.seam import Prompt, focused, instructed
from moot_runtime.node import Node, Resources, Service
from moot_runtime.step import Step

_INSTRUCTIONS = "Work the question out step by step, checking each step. End with the final answer."


async def think(model: str, message: Think, step: Step) -> Merge:
    """The doubtful answers are not shown: a model that sees one tends to repeat it."""
    turns = await step.turns(message.conversation)
    thoughts = []
    for part in message.unsure:
        asked = instructed(_INSTRUCTIONS, focused(turns, part_of(message.evidence, part)))
        if reply := await step.try_ask(
            model, Prompt(asked, message.run.sampling, logprobs=True), show="reasoning"
        ):
            thoughts.append(
                Thought(part=part, text=reply.text, finish=reply.finish, confidence=reply.confidence)
            )
    evidence = message.evidence.model_copy(update={"thoughts": tuple(thoughts)})
    return Merge(run=message.run, conversation=message.conversation, evidence=evidence)


def build(name: str, resources: Resources) -> Service:
    model = resources.settings.roles.thinking
    return Service(name, [Node(Think, partial(think, model), share=0.5)], models=[model])
