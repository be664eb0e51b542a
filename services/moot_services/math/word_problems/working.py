"""Does the arithmetic of a set-up again, and carries each correction into the steps after it."""

import re
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from moot_services.math.word_problems.equations import Equation, equations_in
from moot_services.math.word_problems.quantities import DIGITS, IN_DIGITS, numbers_in, value_of

Calculate = Callable[[str], Awaitable[Fraction | None]]

_PLACES = 4
_MOST_LINES, _LONGEST_LINE = 80, 600
_LARGEST = 10**24
_CONCLUSION = re.compile(
    r"^\W*(?:#### (?=\W*\d)|(?:the )?(?:final )?answer(?: is\b|\W{0,3}:))", re.IGNORECASE
)
_AMOUNT = re.compile(rf"(?:(?<![\w)])-[$€£]?)?(?<![\w.])(?:{DIGITS})(?::\d\d|/\d{{1,24}})?")
_LIST_NUMBER = re.compile(r"\W*(?:step )?\d{1,2}[.):](?!\d)", re.IGNORECASE)
_LATEX = (
    (r"\\d?frac\{([\d.]+)\}\{([\d.]+)\}", r"(\1/\2)"),
    (r"\\(?:times|cdot)\b", "*"),
    (r"\\div\b", "/"),
    (r"\\(?:text|boxed)\{([^{}]*)\}", r"\1"),
    (r"\\([$%])|\\[][()]|\*\*", r"\1"),
)


@dataclass(frozen=True)
class Calculation:
    arithmetic: str
    value: Fraction
    corrected: bool


@dataclass(frozen=True)
class Working:
    steps: tuple[str, ...]
    calculations: tuple[Calculation, ...]
    answer: Fraction


def written(value: Fraction) -> str:
    """A decimal, rounded only where it would run on."""
    if value.denominator == 1:
        return str(value.numerator)
    places = _PLACES + max(0, len(str(value.denominator)) - len(str(abs(value.numerator))))
    exact = next((n for n in range(1, 13) if (value * 10**n).denominator == 1), places)
    return format(Decimal(f"{round(value * 10**exact)}e-{exact}"), "f")


async def work_through(text: str, given: Collection[Fraction], calculate: Calculate) -> Working | None:
    """None if the text does not end in a number, or states no equation."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not 0 < len(lines) <= _MOST_LINES or max(map(len, lines)) > _LONGEST_LINE:
        return None
    sheet = _Sheet(given, calculate)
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
    return Working(tuple(steps), tuple(sheet.calculations), answer)


def _without_markup(line: str) -> str:
    for pattern, plain in _LATEX:
        line = re.sub(pattern, plain, line)
    return line


def _answer_in(line: str, calculations: list[Calculation]) -> Fraction | None:
    """Of several numbers, as in "12 hours in 4 weeks", the one that was calculated last."""
    amounts = set(map(_amount, _AMOUNT.findall(line.rpartition("=")[2])))
    if len(amounts) > 1:
        amounts &= {calculation.value for calculation in calculations[-1:]}
    return amounts.pop() if amounts else None


def _amount(text: str) -> Fraction | None:
    top, _, bottom = re.sub("[$€£%]", "", text).partition("/")
    if ":" in top or (bottom and not int(bottom)):
        return None
    return value_of(top) / int(bottom or 1)


class _Sheet:
    def __init__(self, given: Collection[Fraction], calculate: Calculate) -> None:
        self.calculations: list[Calculation] = []
        self._calculate = calculate
        self._sound = set(given)
        """A slip that equals one of these is not carried on: a later mention could mean either."""
        self._corrections: dict[Fraction, Fraction] = {}

    async def redo(self, line: str) -> str:
        label = _LIST_NUMBER.match(line)
        done = label.end() if label else 0
        result = line[:done]
        for equation in equations_in(line):
            result += self._carried(line[done : equation.start])
            done = equation.start + len(equation.stated)
            result = await self._finished(result, equation.stated)
        return result + self._carried(line[done:])

    async def _finished(self, text: str, stated: str) -> str:
        """Completes a text that ends in an equals sign."""
        equation = next((found for found in equations_in(text + stated) if found.start == len(text)), None)
        if equation is None:
            return text + stated
        if (origin := equation.origin) and await self._slipped(origin.arithmetic, equation.arithmetic):
            text, equation = text[: origin.end] + " ", replace(equation, arithmetic=origin.arithmetic)
        return text + await self._result_of(equation)

    async def _slipped(self, origin: str, simplified: str) -> bool:
        value = await self._calculate(origin)
        if value is None or value == await self._calculate(simplified):
            return False
        # A running total, `3 + 4 = 7 * 2 = 14`, is loose writing and no slip.
        return all(abs(value - number) >= Fraction(1, 100) for number in numbers_in(simplified))

    def _carried(self, text: str) -> str:
        def corrected(number: re.Match[str]) -> str:
            right = self._corrections.get(value_of(number[0]))
            return number[0] if right is None else written(right)

        return IN_DIGITS.sub(corrected, text)

    async def _result_of(self, equation: Equation) -> str:
        stated, value = _amount(equation.stated), await self._calculate(equation.arithmetic)
        if stated is None or value is None or max(abs(value), value.denominator) > _LARGEST:
            return equation.stated
        percent = equation.stated.endswith("%")
        if percent and "* 100" not in equation.arithmetic and not _rounds_to(value, stated, equation):
            value *= 100
        if _rounds_to(value, stated, equation):
            self._sound.add(stated)
            self._corrections.pop(stated, None)
            self.calculations.append(Calculation(equation.arithmetic, value, corrected=False))
            return equation.stated
        if equation.mixes_units:
            return equation.stated
        if stated not in self._sound:
            self._corrections[stated] = value
        self.calculations.append(Calculation(equation.arithmetic, value, corrected=True))
        return written(value) + "%" * percent


def _rounds_to(value: Fraction, stated: Fraction, equation: Equation) -> bool:
    """Up or down, since a story may call for either: 50 people need 50 / 12 = 5 vans."""
    if "/" in equation.stated or value.denominator == 1:
        return value == stated
    places = len(equation.stated.rstrip("%").partition(".")[2])
    return (places > 0 or "/" in equation.arithmetic) and abs(value - stated) < Fraction(1, 10**places)
