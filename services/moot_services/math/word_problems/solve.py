"""Answers a word problem from the model's set-up."""

from moot_contracts.messages import Result, Task
from moot_contracts.values import Sampling
from moot_runtime.models.seam import Prompt, focused, instructed
from moot_runtime.step import Step
from moot_services.math.word_problems.program import read_program
from moot_services.math.word_problems.working import Calculate, written

_INSTRUCTIONS = "Solve the problem in Python, one `name = expression` step a line. End with `answer = ...`."


async def solve(task: Task, step: Step, model: str, calculate: Calculate) -> Result:
    turns = instructed(_INSTRUCTIONS, focused(await step.turns(task.conversation), task.question))
    reply = await step.ask(model, Prompt(turns, Sampling(temperature=0, max_tokens=300), logprobs=True))
    working = await read_program(reply.text, calculate) if reply.finish == "stop" else None
    if working is None:
        return task.declined("The model gave no steps that could be calculated.")
    text = "\n".join((*working.steps, "", f"Answer: {written(working.answer)}"))
    return task.answered(text, confidence=reply.confidence)
