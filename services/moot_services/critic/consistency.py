"""Checks a draft with no sources against the experts' answers, which can find faults but prove nothing."""

import asyncio
from collections.abc import Sequence

from pydantic import BaseModel

from moot_contracts.values import Evidence, Sampling, Section, Turn
from moot_runtime import answers
from moot_runtime.briefing import brief
from moot_runtime.models.replies import find_json
from moot_runtime.models.seam import Prompt
from moot_runtime.step import Step
from moot_runtime.text.claims import claims_in
from moot_runtime.text.figures import numbers_in
from moot_services.critic.by_code import wrong_arithmetic
from moot_services.critic.figures import calculated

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


async def fault(
    model: str, section: Section, evidence: Evidence, turns: Sequence[Turn], step: Step
) -> str | None:
    if slip := next(filter(None, map(wrong_arithmetic, claims_in(section.text))), None):
        return slip
    said = [*(c.text for c in answers.candidates(evidence, section.part)), *(t.content for t in turns)]
    known = await asyncio.to_thread(numbers_in, "\n".join(said))
    known = known.union(*map(calculated, claims_in(section.text)))
    if invented := sorted(numbers_in(section.text) - known):
        return f"No expert gave the figure {', '.join(f'{number:f}' for number in invented[:5])}."
    return await objection(model, section, evidence, turns, step)


async def objection(
    model: str, section: Section, evidence: Evidence, turns: Sequence[Turn], step: Step
) -> str | None:
    """The judge model's."""
    asked = [turn for turn in turns if turn.role != "system"]
    request = _REQUEST.format(draft=section.text)
    briefing = brief(await step.room(model), _INSTRUCTIONS, asked, evidence, section.part, request)
    step.notes += briefing.notes
    if "request" in briefing.shortened:
        return None  # the judge would rule on text that it had not read
    reply = await step.try_ask(model, Prompt(briefing.turns, Sampling(temperature=0), _SCHEMA))
    verdict = find_json(reply.text, _Verdict) if reply else None
    if verdict is None or verdict.supported:
        return None
    reason = " ".join((verdict.reason or "").split())[:300]
    # A small model may copy the example instead of giving a reason. The empty text is in it too.
    return "The experts' answers do not support it." if reason in _INSTRUCTIONS else reason
