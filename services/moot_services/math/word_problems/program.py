"""Reads a set-up written as `name = expression` lines. It is parsed, and never run."""

import re
from fractions import Fraction

from moot_services.math.word_problems.working import Calculate, Working, written

_NAME = re.compile(r"[A-Za-z_]\w*")


async def read_program(text: str, calculate: Calculate) -> Working | None:
    known: dict[str, Fraction] = {}
    steps, value = [], None
    for name, formula in re.findall(r"^(\w+) = ([^#\n]+)", text, re.MULTILINE):
        if not set(_NAME.findall(formula)) <= set(known):
            return None
        value = await calculate(_NAME.sub(lambda found: f"({known[found[0]]})", formula))
        if value is None:
            return None
        known[name] = value
        shown = _NAME.sub(lambda found: written(known[found[0]]), formula)
        steps.append(f"- {name.replace('_', ' ')}: `{shown}` = {written(value)}")
    return None if value is None else Working(tuple(steps), value)
