"""The expert node."""

import re
from functools import partial

from moot_contracts.messages import Result, Task
from moot_contracts.values import Confidence, Sampling
from moot_runtime.errors import ModelError, OutOfTime
from moot_runtime.models.fit import cut
from moot_runtime.models.seam import Prompt, focused, instructed, query_of, system, user
from moot_runtime.node import Resources, Service, branch
from moot_runtime.relay import MODEL, demands_of, relay
from moot_runtime.settings import ExpertSettings
from moot_runtime.step import Step

_RATING = "Say how likely the answer is to be right, as one number from 0 to 100. Reply with the number only."


async def answer(expert: ExpertSettings, task: Task, step: Step) -> Result:
    if task.run.mode == "direct":
        return await _directly(task, step)
    turns = await step.turns(task.conversation)
    asked = instructed(expert.prompt, focused(turns, task.question))
    prompt = Prompt(asked, task.run.sampling, logprobs=expert.rated)
    reply = await step.ask(expert.model, prompt, show="content" if task.live else "reasoning")
    confidence = reply.confidence if expert.rated else None
    # What has been streamed cannot be reconsidered, so a call to rate it would add nothing.
    if confidence is None and expert.rated and not task.live:
        confidence = await _own_word(expert, query_of(asked), reply.text, step)
    return task.answered(reply.text, finish=reply.finish, confidence=confidence, caveat=reply.caveat)


async def _directly(task: Task, step: Step) -> Result:
    turns = await step.log.turns(task.conversation)
    if demands := demands_of(turns):
        reply = await relay(turns, demands, task.run.sampling, step)
        return task.answered(reply.text, finish=reply.finish, verbatim=True, tool_calls=reply.tool_calls)
    reply = await step.ask(MODEL, Prompt(turns, task.run.sampling), show="content")
    return task.answered(reply.text, finish=reply.finish, caveat=reply.caveat)


async def _own_word(expert: ExpertSettings, question: str, text: str, step: Step) -> Confidence | None:
    turns = [system(_RATING), user(f"Question: {cut(question, 400)}\n\nAnswer: {cut(text, 400)}")]
    try:
        reply = await step.ask(expert.model, Prompt(turns, Sampling(temperature=0)))
    except ModelError, OutOfTime:
        return None
    stated = re.fullmatch(r"\D{0,40}?(\d{1,3}(?:\.\d+)?)\s*(?:%|/\s*100|out of 100)?\D*", reply.text.strip())
    if not stated or (number := float(stated[1])) > 100:
        return None
    return Confidence(value=number if "." in stated[1] and number <= 1 else number / 100, basis="stated")


def build(name: str, resources: Resources) -> Service:
    settings = resources.settings
    expert = settings.experts[name.removeprefix("expert.")]
    # No more slots than the back end has, so that a backlog stays on the bus for other replicas.
    slots = expert.slots or settings.back_ends()[settings.model(expert.model).back_end]
    return branch(name, partial(answer, expert), lambda: expert.offer, slots=slots, models=[expert.model])
