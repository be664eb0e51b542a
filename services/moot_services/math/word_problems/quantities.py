"""Reads and writes the numbers of a story."""

import re
from decimal import Decimal
from fractions import Fraction

from moot_runtime.text.figures import DIGITS

_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_OTHERS = (
    "hundred thousand million dozens? half twice thrice double[ds]? triple[ds]? thirds? quarters? "
    "fourths? fifths?"
)
_PLACES = 4

NUMBER = re.compile(
    rf"(?<![\w.])(?:{DIGITS})(?:/\d+)?|[½⅓⅔¼¾]|\b(?:{'|'.join(f'{_UNITS} {_TENS} {_OTHERS}'.split())})\b"
)
IN_DIGITS = re.compile(rf"(?<![\w.])(?:{DIGITS})")


def value_of(digits: str) -> Fraction:
    return Fraction(digits.replace(",", ""))


def numbers_in(text: str) -> list[Fraction]:
    """Those written in digits."""
    return [value_of(digits) for digits in IN_DIGITS.findall(text)]


def amount(text: str) -> Fraction | None:
    """The value of `$1,200`, `3/4` or `15%` (15). A time of day has none."""
    top, _, bottom = re.sub("[$€£%]", "", text).partition("/")
    if ":" in top or (bottom and not int(bottom)):
        return None
    return value_of(top) / int(bottom or 1)


def written(value: Fraction) -> str:
    """A decimal, rounded only where it would run on."""
    if value.denominator == 1:
        return str(value.numerator)
    places = _PLACES + max(0, len(str(value.denominator)) - len(str(abs(value.numerator))))
    exact = next((n for n in range(1, 13) if (value * 10**n).denominator == 1), places)
    return format(Decimal(f"{round(value * 10**exact)}e-{exact}"), "f")
