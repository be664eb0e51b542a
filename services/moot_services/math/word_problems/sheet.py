"""Does each stated calculation again, and carries corrections into the lines after it."""

import re
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, replace
from fractions import Fraction

from moot_runtime.text.equations import Equation, equations_in
from moot_services.math.word_problems.quantities import IN_DIGITS, amount, numbers_in, value_of, written

Calculate = Callable[[str], Awaitable[Fraction | None]]

_LARGEST = 10**24
_THIRDS = re.compile(r"(?<![\d.])0\.1?(?:33+|6+7|66+)(?!\d)")
_LIST_NUMBER = re.compile(r"\W*(?:step )?\d{1,2}[.):](?!\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Calculation:
    arithmetic: str
    value: Fraction
    stated: Fraction
    corrected: bool


class Sheet:
    def __init__(self, given: Collection[Fraction], calculate: Calculate) -> None:
        self.calculations: list[Calculation] = []
        self._calculate = calculate
        self._sound = set(given)
        """A slip that equals one of these is not carried on: a later mention could mean either."""
        self._corrections: dict[Fraction, Fraction] = {}
        self._rounded: dict[Fraction, Fraction] = {}

    async def redo(self, line: str) -> str:
        label = _LIST_NUMBER.match(line)
        done = label.end() if label else 0
        result = line[:done]
        for equation in equations_in(line):
            result += self._carried(line[done : equation.start])
            done = equation.start + len(equation.stated)
            result = await self._finished(result, equation)
        return result + self._carried(line[done:])

    async def _finished(self, text: str, original: Equation) -> str:
        """Completes a text that ends in an equals sign."""
        stated = original.stated
        equation = next((found for found in equations_in(text + stated) if found.start == len(text)), None)
        if equation is None:
            return text + stated
        if (origin := equation.origin) and await self._slipped(origin.arithmetic, equation.arithmetic):
            text, equation = text[: origin.end] + " ", replace(equation, arithmetic=origin.arithmetic)
        return text + await self._result_of(replace(equation, in_hundredths=original.in_hundredths))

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
        stated, value = amount(equation.stated), await self._calculate(self._unrounded(equation.arithmetic))
        if stated is None or value is None or abs(value) > _LARGEST or value.denominator > _LARGEST:
            return equation.stated
        if equation.in_hundredths and abs(value * 100 - stated) < abs(value - stated):
            value *= 100
        right = _rounds_to(value, stated, equation) or self._allows_for_thirds(value, stated, equation)
        if not right and equation.mixes_units:
            return equation.stated
        self.calculations.append(Calculation(equation.arithmetic, value, stated, corrected=not right))
        shown = stated if right else Fraction(written(value))
        if shown.denominator > 1 and shown != value:
            self._rounded[shown] = value
        if right:
            self._sound.add(stated)
            self._corrections.pop(stated, None)
            return equation.stated
        if stated not in self._sound:
            self._corrections[stated] = value
        return written(value) + "%" * equation.stated.endswith("%")

    def _unrounded(self, arithmetic: str) -> str:
        """After `10 / 3 = 3.33`, three times 3.33 is 10."""

        def exact(number: re.Match[str]) -> str:
            value = self._rounded.get(value_of(number[0]))
            return number[0] if value is None else f"({value})"

        return IN_DIGITS.sub(exact, arithmetic)

    def _allows_for_thirds(self, value: Fraction, stated: Fraction, equation: Equation) -> bool:
        """`0.33 * 90 = 30` is right if 0.33 stands for a third, which it does unless the story gives it."""
        thirds = set(map(Fraction, _THIRDS.findall(equation.arithmetic)))
        meant = [third for third in thirds if not {third, third * 100} & self._sound]
        return bool(meant) and abs(value - stated) <= abs(value) / 50


def _rounds_to(value: Fraction, stated: Fraction, equation: Equation) -> bool:
    """Up or down, since a story may call for either: 50 people need 50 / 12 = 5 vans."""
    if "/" in equation.stated or value.denominator == 1:
        return value == stated
    places = len(equation.stated.rstrip("%").partition(".")[2])
    return (places > 0 or "/" in equation.arithmetic) and abs(value - stated) < Fraction(1, 10**places)
