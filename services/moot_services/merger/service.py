"""The merger node."""

from functools import partial

from moot_contracts.messages import Drafted, Merge
from moot_contracts.values import CheckedClaim, Section
from moot_runtime import answers
from moot_runtime.briefing import QUOTED, brief
from moot_runtime.models.fit import cut, tokens
from moot_runtime.models.seam import Prompt, Reply, system, user
from moot_runtime.node import Node, Resources, Service
from moot_runtime.step import Step
from moot_runtime.text.citations import uncited
from moot_runtime.text.claims import attributed, claims_in, disclaims, rewritten
from moot_services.merger.loops import ask_watchfully

_FROM_EXPERTS = (
    "You write the final answer to a question from the answers of several experts. Keep what they agree on, "
    "and where they differ keep what is best reasoned. Add no facts of your own. Do not mention the experts."
)
_FROM_SOURCES = (
    "You write the final answer to a question from numbered sources, using only what they say. "
    f"If they do not hold the answer, say so. {QUOTED}"
)
_REQUEST = "Write the final answer."
_REVISION = "An earlier answer was rejected: {reasons}\nWrite a final answer without that fault."
_CORRECTING = f"You correct a statement so that it says only what a source says. {QUOTED}"
_CORRECTION = (
    "Source: {evidence}\n\nStatement: {claim}\nFault: {reason}\n\nWrite only the corrected statement."
)
_MOST_CORRECTIONS = 3
_SHORT_INSTRUCTIONS = 100


async def merge(model: str, message: Merge, step: Step) -> Drafted:
    section = _revise if message.round else _draft
    sections = [await section(model, message, part, step) for part in answers.parts(message.evidence.plan)]
    return Drafted(
        run=message.run,
        round=message.round,
        conversation=message.conversation,
        evidence=message.evidence,
        sections=tuple(filter(None, sections)),
        claims=message.claims,
    )


async def _draft(model: str, message: Merge, part: int, step: Step, faults: str = "") -> Section | None:
    """An exact result is its part's only candidate, so it is copied and no model can change it."""
    if answers.needs_writing(message.evidence, part):
        return await write(model, message, part, step, faults)
    return answers.best_section(message.evidence, part)


async def write(model: str, message: Merge, part: int, step: Step, faults: str) -> Section | None:
    """Has the model write a part's answer. `faults` are those of the draft before, if there was one."""
    best, sources = answers.best_section(message.evidence, part), answers.sources(message.evidence, part)
    request = _REVISION.format(reasons=faults) if faults else _REQUEST
    instructions, request = (_FROM_SOURCES, "") if sources else (_FROM_EXPERTS, request)
    room = await step.room(model, message.run.sampling.max_tokens)
    turns = await step.turns(message.conversation)
    wishes = "\n".join(turn.content for turn in turns if turn.role == "system")
    if sources and tokens(wishes) <= _SHORT_INSTRUCTIONS:
        # A small model has forgotten the caller's instructions by the end of the sources.
        turns, request = tuple(turn for turn in turns if turn.role != "system"), wishes
    briefing = brief(room, instructions, turns, message.evidence, part, request)
    step.notes += briefing.notes
    prompt = Prompt(briefing.turns, message.run.sampling)
    if sources:
        reply = await ask_watchfully(model, prompt, step)
    else:  # a song or a program may repeat itself
        reply = await step.try_ask(model, prompt, show="reasoning")
    if reply is None or reply.finish == "deadline":
        step.notes.append("the answer is the best single result, since merging did not finish")
        return best
    text = attributed(reply.text, sources) if sources else reply.text.strip()
    return Section(part=part, text=text, origin="merged", finish=reply.finish) if text else best


async def _revise(model: str, message: Merge, part: int, step: Step) -> Section | None:
    """With sources, only the statements that failed are written again, so that the others come to no harm."""
    if reasons := " ".join(objection.reason for objection in message.objections if objection.part == part):
        return await _draft(model, message, part, step, reasons)
    section = next((section for section in message.rejected if section.part == part), None)
    failed = [c for c in message.claims if c.part == part and c.verdict == "unsupported" and c.evidence]
    if section is None or not failed:
        return section
    corrections = {}
    for claim in failed[:_MOST_CORRECTIONS]:
        reply = await _correct(model, message, claim, step)
        said = claims_in(attributed(reply.text, answers.sources(message.evidence, part))) if reply else []
        if said and not disclaims(said[0]):
            corrections[claim.text] = said[0]
    return section.model_copy(update={"text": rewritten(section.text, lambda c: corrections.get(c, c))})


async def _correct(model: str, message: Merge, claim: CheckedClaim, step: Step) -> Reply | None:
    request = _CORRECTION.format(
        evidence=cut(claim.evidence, 400), claim=uncited(claim.text), reason=claim.reason
    )
    sampling = message.run.sampling.model_copy(update={"temperature": 0})
    reply = await ask_watchfully(model, Prompt([system(_CORRECTING), user(request)], sampling), step)
    return reply if reply and reply.finish != "deadline" else None


def build(name: str, resources: Resources) -> Service:
    model = resources.settings.roles.judge
    return Service(name, [Node(Merge, partial(merge, model), share=0.7)], models=[model])
