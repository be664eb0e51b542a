"""The merger node."""

from functools import partial

from moot_contracts.messages import Drafted, Merge
from moot_contracts.values import Section
from moot_runtime import answers
from moot_runtime.briefing import brief
from moot_runtime.models.seam import Prompt
from moot_runtime.node import Node, Resources, Service
from moot_runtime.step import Step

_INSTRUCTIONS = (
    "You write the final answer to a question from the answers of several experts. Keep what they agree on, "
    "and where they differ keep what is best reasoned. Add no facts of your own. Do not mention the experts."
)
_REQUEST = "Write the final answer."
_REVISION = "An earlier answer was rejected: {reasons}\nWrite a final answer without that fault."


async def merge(model: str, message: Merge, step: Step) -> Drafted:
    sections = [await _write(model, message, part, step) for part in answers.parts(message.evidence.plan)]
    return Drafted(
        run=message.run,
        round=message.round,
        conversation=message.conversation,
        evidence=message.evidence,
        sections=tuple(filter(None, sections)),
    )


async def _write(model: str, message: Merge, part: int, step: Step) -> Section | None:
    """An exact result is its part's only candidate, so it is copied and no model can change it."""
    best = answers.best_section(message.evidence, part)
    if not answers.needs_writing(message.evidence, part):
        return best
    reasons = " ".join(objection.reason for objection in message.objections if objection.part == part)
    if message.round and not reasons:
        return next((section for section in message.rejected if section.part == part), best)
    request = _REVISION.format(reasons=reasons) if reasons else _REQUEST
    room = await step.room(model, message.run.sampling.max_tokens)
    turns = await step.turns(message.conversation)
    briefing = brief(room, _INSTRUCTIONS, turns, message.evidence, part, request)
    step.notes += briefing.notes
    reply = await step.try_ask(model, Prompt(briefing.turns, message.run.sampling), show="reasoning")
    if reply is None or reply.finish == "deadline":
        step.notes.append("the answer is the best single result, since merging did not finish")
        return best
    return Section(part=part, text=reply.text.strip(), origin="merged", finish=reply.finish)


def build(name: str, resources: Resources) -> Service:
    model = resources.settings.roles.judge
    return Service(name, [Node(Merge, partial(merge, model), share=0.7)], models=[model])
