"""The critic node."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Literal

from pydantic import BaseModel

from moot_contracts.messages import Drafted, Ended, Merge
from moot_contracts.values import Critique, Evidence, Objection, Sampling, Section, Turn
from moot_runtime import answers
from moot_runtime.briefing import brief
from moot_runtime.figures import numbers_in
from moot_runtime.models.replies import find_json
from moot_runtime.models.seam import Prompt
from moot_runtime.node import Node, Resources, Service
from moot_runtime.step import Step

_INSTRUCTIONS = (
    "You check a draft answer against the answers of experts. The draft is supported if it answers the "
    "question and at least one expert backs each thing that it says. Reply with JSON only: "
    '{"supported": true} or {"supported": false, "reason": "one sentence"}.'
)
_REQUEST = "Draft:\n{draft}\n\nIs the draft supported?"
_SCHEMA = {
    "type": "object",
    "properties": {"supported": {"type": "boolean"}, "reason": {"type": "string", "maxLength": 200}},
    "required": ["supported"],
    "additionalProperties": False,
}


class _Verdict(BaseModel):
    supported: bool
    reason: str | None = None


async def criticise(model: str, draft: Drafted, step: Step) -> Merge | Ended:
    """Only merged text is checked: a copied result has nothing but itself to be checked against."""
    turns = await step.turns(draft.conversation)
    merged = [section for section in draft.sections if section.origin == "merged"]
    checks = [await _check(model, section, draft.evidence, turns, step) for section in merged]
    objections = tuple(check for check in checks if isinstance(check, Objection))
    if objections and draft.round == 0:
        return Merge(
            run=draft.run,
            round=1,
            conversation=draft.conversation,
            evidence=draft.evidence,
            rejected=draft.sections,
            objections=objections,
        )
    copied = any(section.origin == "copied" for section in draft.sections)
    passed = bool(merged) and not copied and "unchecked" not in checks
    critique = Critique(
        verdict="disputed" if objections else "supported" if passed else "unchecked",
        objections=objections,
        revised=draft.round > 0,
    )
    return answers.conclude(draft.run, draft.evidence, draft.sections, critique)


async def _check(
    model: str, section: Section, evidence: Evidence, turns: Sequence[Turn], step: Step
) -> Objection | Literal["supported", "unchecked"]:
    sources = [*(c.text for c in answers.candidates(evidence, section.part)), *(t.content for t in turns)]
    known = await asyncio.to_thread(numbers_in, "\n".join(sources))
    if invented := sorted(numbers_in(section.text) - known):
        figures = ", ".join(f"{number:f}" for number in invented[:5])
        return Objection(part=section.part, reason=f"No expert gave the figure {figures}.")
    asked = [turn for turn in turns if turn.role != "system"]
    request = _REQUEST.format(draft=section.text)
    briefing = brief(await step.room(model), _INSTRUCTIONS, asked, evidence, section.part, request)
    step.notes += briefing.notes
    if "request" in briefing.shortened:
        return "unchecked"  # the judge would pass text that it had not read
    reply = await step.try_ask(model, Prompt(briefing.turns, Sampling(temperature=0), _SCHEMA))
    verdict = find_json(reply.text, _Verdict) if reply else None
    if verdict is None:
        return "unchecked"
    if verdict.supported:
        return "supported"
    reason = " ".join((verdict.reason or "").split())[:300]
    return Objection(part=section.part, reason=reason or "The experts' answers do not support it.")


def build(name: str, resources: Resources) -> Service:
    model = resources.settings.roles.judge
    return Service(name, [Node(Drafted, partial(criticise, model), share=0.8)], models=[model])
