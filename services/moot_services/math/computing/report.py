"""Writes the reply: how each step was read, and last of all the result."""

import re

from moot_services.math.computing.session import Session, Worked
from moot_services.math.tree import Problem


def report(problem: Problem) -> dict[str, object]:
    session = Session()
    recalled = [session.work(step) for step in problem.earlier]
    steps = [step for step in recalled if not step.answer] + [session.work(step) for step in problem.steps]
    answered = [step for step in steps if step.answer]
    stages = [following.continues for following in answered[1:]] + [False]
    results = [step.answer for step, stage in zip(answered, stages, strict=True) if step.answer and not stage]
    lines = [line for step in steps for line in _lines(step, alone=len(answered) == 1)]
    if len(lines) > 1 or not lines[0].endswith(f" = {results[0].text}") or not results[0].equal:
        lines.append("Answer: " + "; ".join(result.text for result in results))
    detail = {
        "result": results[0].data if len(results) == 1 else [result.data for result in results],
        "steps": [{"reading": step.reading, "result": step.answer and step.answer.data} for step in steps],
    }
    return {"text": "\n\n".join(lines), "detail": detail}


def _lines(step: Worked, *, alone: bool) -> list[str]:
    answer, reading = step.answer, step.reading
    if answer is None:
        return [reading]
    # Only words are capitalised: xy and Xy are not the same.
    if re.match(r"(is|are|sum|log|[a-z]*[g-w][a-z]{3,}|trace|degree) ", reading):
        reading = reading[0].upper() + reading[1:]
    if answer.equal and answer.text != reading:
        return [f"{reading} = {answer.text}", *answer.notes]
    mark = "?" if reading.startswith(("Is ", "Are ")) else "" if alone else ":"
    return [reading + mark + ("" if alone else f" {answer.text}"), *answer.notes]
