"""The critic node."""

import asyncio
from collections.abc import Sequence
from functools import partial

from moot_contracts.messages import Drafted, Ended, Merge
from moot_contracts.values import CheckedClaim, Critique, Objection, Section, Turn
from moot_runtime import answers
from moot_runtime.briefing import part_of
from moot_runtime.models.fit import cut
from moot_runtime.node import Node, Resources, Service
from moot_runtime.step import Step
from moot_runtime.text.claims import claims_in, mended
from moot_services.critic import consistency
from moot_services.critic.checking import Checker

_TURNS_READ, _TOKENS_READ = 3, 500


async def criticise(model: str, draft: Drafted, step: Step) -> Merge | Ended:
    turns = await step.turns(draft.conversation)
    claims: list[CheckedClaim] = []
    objections: list[Objection] = []
    for section in draft.sections:
        if not answers.needs_checking(draft.evidence, section):
            continue
        if answers.sources(draft.evidence, section.part):
            claims += await _check_claims(model, draft, section, turns, step)
        elif reason := await consistency.fault(model, section, draft.evidence, turns, step):
            objections.append(Objection(part=section.part, reason=reason))
    failed = [claim for claim in claims if claim.verdict == "unsupported"]
    if draft.round == 0 and (failed or objections):
        return Merge(
            run=draft.run,
            round=1,
            conversation=draft.conversation,
            evidence=draft.evidence,
            rejected=draft.sections,
            objections=tuple(objections),
            claims=tuple(claims),
        )
    sections = [mended(section, claims) for section in draft.sections]
    unchecked = {s.part for s in sections if s.origin != "exact"} - {claim.part for claim in claims}
    proven = claims and not unchecked and all(claim.verdict == "supported" for claim in claims)
    critique = Critique(
        verdict="disputed" if failed or objections else "supported" if proven else "unchecked",
        objections=tuple(objections),
        revised=draft.round > 0,
        claims=tuple(claims),
    )
    return answers.conclude(draft.run, draft.evidence, sections, critique)


async def _check_claims(
    model: str, draft: Drafted, section: Section, turns: Sequence[Turn], step: Step
) -> list[CheckedClaim]:
    """A claim that the revision left alone keeps its verdict."""
    said = [cut(turn.content, _TOKENS_READ) for turn in turns if turn.role == "user"][-_TURNS_READ:]
    question = "\n".join([*said, part_of(draft.evidence, section.part) or ""])
    checker = Checker(section.part, question, answers.sources(draft.evidence, section.part), model, step)
    settled = {claim.text: claim for claim in draft.claims if claim.part == section.part}

    async def check(claim: str) -> CheckedClaim:
        return settled.get(claim) or await checker.check(claim)

    try:
        async with asyncio.TaskGroup() as group:
            checks = [group.create_task(check(claim)) for claim in claims_in(section.text)]
    except ExceptionGroup as faults:
        raise faults.exceptions[0] from None
    return [each.result() for each in checks]


def build(name: str, resources: Resources) -> Service:
    model = resources.settings.roles.judge
    return Service(name, [Node(Drafted, partial(criticise, model), share=0.8)], models=[model])
