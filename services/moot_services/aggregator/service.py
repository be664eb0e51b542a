"""The aggregator's two nodes: one for each result, and a timer for branches that stay silent."""

import asyncio
from functools import partial

from moot_contracts.messages import Joined, Planned, Result, Task
from moot_contracts.values import Confidence, Evidence
from moot_runtime import answers, flow
from moot_runtime.errors import Unreadable
from moot_runtime.models.fit import cut
from moot_runtime.models.seam import query_of
from moot_runtime.node import Node, Resources, Service
from moot_runtime.step import Step
from moot_services.aggregator.confidence import assess

_QUESTION_READ = 2000
_STRAGGLERS = 0.25
"""A branch that is cut off at closing time still hands in what it has; this lets that arrive."""


async def on_result(threshold: float, result: Result, step: Step) -> Joined | Task | None:
    """Each result is stored before it is delivered, so whoever handles the last one finds them all."""
    planned = await step.log.get(Planned, result.run.id)
    if planned is None:
        raise Unreadable("A result came for a run that has no plan.")
    if result.finding.status != "answered":
        for task in flow.tasks(planned):
            if task.assignment.after == result.name:
                return task
    results = {result.name: result}
    while awaited := _awaited(planned, results):
        # The last to be begun is the likeliest to be missing, and one that is missing settles it.
        if not (found := await step.log.get(Result, planned.run.id, awaited[-1])):
            return None
        results[found.name] = found
    return await _join(threshold, planned, list(results.values()), step)


async def on_closing_time(threshold: float, planned: Planned, step: Step) -> Joined:
    reads = (step.log.get(Result, planned.run.id, each.id) for each in planned.plan.assignments)
    return await _join(threshold, planned, [*filter(None, await asyncio.gather(*reads))], step)


def _awaited(planned: Planned, results: dict[str, Result]) -> list[str]:
    arrived = {name: result.finding for name, result in results.items()}
    return [each.id for each in answers.called_on(planned.plan, arrived) if each.id not in arrived]


async def _join(threshold: float, planned: Planned, results: list[Result], step: Step) -> Joined:
    step.link(results)
    plan = planned.plan
    evidence = Evidence(plan=plan, findings=answers.gather(plan, results))
    questions = plan.parts or [cut(query_of(await step.turns(planned.conversation)), _QUESTION_READ)]
    confidences = tuple(assess(text, answers.answered(evidence, part)) for part, text in enumerate(questions))
    return Joined(
        run=planned.run,
        conversation=planned.conversation,
        evidence=evidence.model_copy(update={"confidences": confidences}),
        unsure=tuple(part for part, c in enumerate(confidences) if _unsure(evidence, part, c, threshold)),
    )


def _unsure(evidence: Evidence, part: int, confidence: Confidence | None, threshold: float) -> bool:
    if findings := answers.answered(evidence, part):
        settled = evidence.plan.live or any(finding.deliberated for finding in findings)
        return not settled and confidence is not None and confidence.value < threshold
    return any(f.status == "declined" and f.assignment.part == part for f in evidence.findings)


def build(name: str, resources: Resources) -> Service:
    threshold = resources.settings.thinking.threshold
    timer = Node(Planned, partial(on_closing_time, threshold), due=lambda plan: plan.closes_at + _STRAGGLERS)
    return Service(name, [Node(Result, partial(on_result, threshold)), timer])
