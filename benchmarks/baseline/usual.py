"""The judge model plans, merges and criticises on every run, with Moot's prompts: one call for each."""

from collections.abc import Mapping

from moot_contracts.hints import Offer
from moot_contracts.messages import Drafted, Ended, Joined, Merge, Missed, Planned, Result
from moot_contracts.values import Assignment, Critique, Evidence, Objection, Plan, Section
from moot_runtime import answers
from moot_runtime.models.seam import query_of
from moot_runtime.step import Step
from moot_services.critic import consistency
from moot_services.merger import service as merger
from moot_services.planner import judge

MODEL = "default"
_MOST_BRANCHES = 3


def described(offers: Mapping[str, Offer], examples: Mapping[str, str]) -> dict[str, Offer]:
    """Moot's judge never has to pick research or the graph. This one is shown an example of each."""
    return {
        name: offer.model_copy(update={"examples": (examples[name],)}) if name in examples else offer
        for name, offer in offers.items()
    }


async def plan(offers: Mapping[str, Offer], asked: Missed, step: Step) -> Planned:
    question = query_of(asked.conversation.turns)
    [picks] = await judge.assign(step, MODEL, [question], (), offers, _MOST_BRANCHES) or [["expert.general"]]
    assignments = tuple(Assignment(id=f"t{n}", branch=branch) for n, branch in enumerate(picks))
    chosen = Plan(assignments=assignments, route="judge")
    return Planned(run=asked.run, conversation=asked.conversation, plan=chosen, closes_at=asked.run.deadline)


def join(planned: Planned, results: list[Result]) -> Joined:
    evidence = Evidence(plan=planned.plan, findings=answers.gather(planned.plan, results))
    return Joined(run=planned.run, conversation=planned.conversation, evidence=evidence)


async def merge(message: Merge, step: Step) -> Drafted:
    reasons = " ".join(objection.reason for objection in message.objections)
    section = await merger.write(MODEL, message, 0, step, reasons) or Section(
        part=0, text="", origin="merged"
    )
    return Drafted(**dict(message) | {"sections": (section,)})


async def criticise(draft: Drafted, step: Step) -> Merge | Ended:
    turns = draft.conversation.turns
    reason = await consistency.objection(MODEL, draft.sections[0], draft.evidence, turns, step)
    if reason and draft.round == 0:
        return Merge(**dict(draft) | {"round": 1, "objections": (Objection(part=0, reason=reason),)})
    critique = Critique(verdict="disputed" if reason else "unchecked")
    return answers.conclude(draft.run, draft.evidence, draft.sections, critique)
