"""The numbers that a story gives, in digits or in words."""

import re
from fractions import Fraction

_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_OTHERS = (
    "hundred thousand million dozens? half twice thrice double[ds]? triple[ds]? thirds? quarters? "
    "fourths? fifths?"
)

DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,24})(?:\.\d{1,24})?|\.\d{1,24}"
NUMBER = re.compile(
    rf"(?<![\w.])(?:{DIGITS})(?:/\d+)?|[½⅓⅔¼¾]|\b(?:{'|'.join(f'{_UNITS} {_TENS} {_OTHERS}'.split())})\b"
)
IN_DIGITS = re.compile(rf"(?<![\w.])(?:{DIGITS})")


def value_of(digits: str) -> Fraction:
    return Fraction(digits.replace(",", ""))


def numbers_in(text: str) -> list[Fraction]:
    """Those written in digits."""
    return [value_of(digits) for digits in IN_DIGITS.findall(text)]
