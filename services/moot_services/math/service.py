"""The math branch."""

import asyncio
from collections.abc import Sequence

from moot_contracts.hints import Offer
from moot_contracts.messages import Result, Task
from moot_contracts.values import Confidence, Turn
from moot_runtime.models.seam import last_question, query_of, user
from moot_runtime.node import Resources, Service, branch
from moot_runtime.step import Step
from moot_runtime.text.markup import code
from moot_services.math.pool import OverLimit, Pool
from moot_services.math.reading.asides import Excerpt, read_among_asides
from moot_services.math.reading.problem import read
from moot_services.math.word_problems.solve import solve
from moot_services.math.word_problems.spot import is_word_problem

OFFER = Offer(
    description="Calculates: arithmetic, percentages, equations, algebra, calculus and word problems.",
    examples=(
        "What is 17% of 240?",
        "Solve 3x + 5 = 20",
        "Find the derivative of x^3 sin(x)",
        "What are the prime factors of 360?",
        "A baker sells 14 loaves a day at $3 each. How much does she take in 5 days?",
    ),
    by_claim=True,
)

# Word problems hold a slot while they wait for the model, and must not keep exact tasks out.
SLOTS = 256


def _before(question: str, turns: Sequence[Turn]) -> list[Turn]:
    """What a follow-up may refer to. For a later part of a message, that is the message's own start."""
    last = last_question(turns)
    start, found, _ = query_of(turns).partition(question)
    if not found:
        return []
    return [*turns[:last], user(start)] if start.strip() else list(turns[:last])


def _read(question: str, earlier: Sequence[Turn]) -> Excerpt | None:
    problem = read(question, earlier)
    return Excerpt(problem, []) if problem else read_among_asides(question, earlier)


def build(name: str, resources: Resources) -> Service:
    settings = resources.settings.math
    pool = Pool(settings)

    async def handle(task: Task, step: Step) -> Result:
        turns = await step.turns(task.conversation)
        question = task.question or query_of(turns)
        found = await asyncio.to_thread(_read, question, _before(question, turns))
        if found is None and is_word_problem(question):
            return await solve(task, step, settings.model, pool.calculate)
        if found is None:
            return task.declined("This is not a calculation that can be read in full.")
        try:
            reply = await pool.answer(found.problem)
        except OverLimit as error:
            return task.failed(error.failure)
        if "declined" in reply:
            return task.declined(reply["declined"])
        if found.asides:
            unread = " and ".join(map(code, found.asides))
            text = f"Not used: {unread}\n\n{reply['text']}"
            return task.answered(text, deliberated=True, detail=reply["detail"])
        certain = Confidence(value=1, basis="exact")
        return task.answered(reply["text"], exact=True, confidence=certain, detail=reply["detail"])

    return branch(name, handle, lambda: OFFER, slots=SLOTS, lifespan=pool.running, models=[settings.model])
