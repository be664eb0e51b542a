"""Reads a model's set-up: its steps, with their arithmetic redone, and the answer that they end in."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from moot_runtime.text.figures import DIGITS
from moot_services.math.word_problems.quantities import amount
from moot_services.math.word_problems.sheet import Calculate, Calculation, Sheet

_MOST_LINES, _LONGEST_LINE = 80, 600
_CONCLUSION = re.compile(
    r"^\W*(?:#### (?=\W*\d)|(?:the )?(?:final )?answer(?: is\b|\W{0,3}:))", re.IGNORECASE
)
_AMOUNT = re.compile(rf"(?:(?<![\w)])-[$€£]?)?(?<![\w.])(?:{DIGITS})(?::\d\d|/\d{{1,24}})?")
_MARKUP = (
    (r"\\d?frac\{([\d.]+)\}\{([\d.]+)\}", r"(\1/\2)"),
    (r"\\(?:times|cdot)\b", "*"),
    (r"\\div\b", "/"),
    (r"\\(?:text|boxed)\{([^{}]*)\}", r"\1"),
    (r"(?<=[\d)]) ?\*\* ?(?=[\d(])", "^"),
    (r"\\([$%])|\\[][()]|\*\*", r"\1"),
)


@dataclass(frozen=True)
class Working:
    steps: tuple[str, ...]
    calculations: tuple[Calculation, ...]
    answer: Fraction


async def work_through(text: str, given: Collection[Fraction], calculate: Calculate) -> Working | None:
    """None if the text does not end in a number, or states no equation."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not 0 < len(lines) <= _MOST_LINES or max(map(len, lines)) > _LONGEST_LINE:
        return None
    sheet = Sheet(given, calculate)
    steps: list[str] = []
    for line in map(_without_markup, lines):
        line = await sheet.redo(line)
        if _CONCLUSION.match(line):
            steps += [line] if "=" in line else []
            break
        steps.append(line)
    answer = _answer_in(line, sheet.calculations)
    if answer is None or "=" not in text:
        return None
    for last in sheet.calculations[-1:]:
        if last.corrected and answer == last.stated:  # a slip that was too ambiguous to carry on
            answer = last.value
    return Working(tuple(steps), tuple(sheet.calculations), answer)


def _without_markup(line: str) -> str:
    for pattern, plain in _MARKUP:
        line = re.sub(pattern, plain, line)
    return line


def _answer_in(line: str, calculations: list[Calculation]) -> Fraction | None:
    """Of several numbers, as in "12 hours in 4 weeks", the one that was calculated last."""
    amounts = set(map(amount, _AMOUNT.findall(line.rpartition("=")[2])))
    if len(amounts) > 1:
        amounts &= {calculation.value for calculation in calculations[-1:]}
    return amounts.pop() if amounts else None
