"""Finds the numbers in plain text, and says when two are the same answer."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {word: n for n, word in enumerate(SMALL.split())} | {w: 10 * n for n, w in enumerate(TENS.split(), 2)}
SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}

_WORD, _SCALE = "|".join(WORDS), "|".join(SCALES)
_UNDER_100 = rf"(?:(?:{TENS.replace(' ', '|')})[ -](?:{'|'.join(SMALL.split()[1:10])})|{_WORD})\b"
NUMBER = re.compile(
    rf"""(?<![\w.])
    (?P<sign> (?<![)%])- | \+ | (?:minus|negative)\ )?
    (?: (?:(?P<whole>\d{{1,9}})\ (?=\d+/\d))?
        (?P<digits> (?:[1-9]\d{{0,2}}(?:,\d{{3}})++(?!,?\d) | \d++)(?:\.\d++)? | \.\d++ )
        (?: (?:e|\ ?[*x]\ ?10\ ?(?:\^|\*\*)\ ?) (?P<exponent>[-+]?\d{{1,3}}) (?!\d)
          | \ ?/\ ?(?P<below> -?(?:\d{{1,3}}(?:,\d{{3}})++(?!\d) | \d++)(?:\.\d++)? ) )?
        (?:\ (?P<scale>{_SCALE})\b)?
      | (?P<words> (?:{_UNDER_100}|a(?=\ (?:{_SCALE}|half)\b))
                   (?:\ (?:{_SCALE})\b(?:(?:\ and)?\ {_UNDER_100})?){{0,9}} )
        (?:[ -](?P<part>{"|".join(PARTS)})s?\b)? )
    (?P<percent>\ ?(?:%|per\ ?cent\b))?""",
    re.I | re.X | re.A,
)
ROUNDING = Fraction(1, 100)


@dataclass(frozen=True)
class Numeral:
    value: Fraction
    start: int = 0
    end: int = 0
    step: Fraction | None = None
    """The size of its last decimal place, if it is written with one."""
    percent: bool = False
    spelled: bool = False

    def rounds(self, exact: Fraction) -> bool:
        return abs(self.value - exact) <= (self.step or Fraction(0)) / 2

    def as_ratio(self) -> Numeral:
        return Numeral(self.value / 100, step=self.step and self.step / 100)


def numerals(text: str) -> list[Numeral]:
    return [numeral for match in NUMBER.finditer(text) if (numeral := _numeral(match))]


def whole_numeral(text: str) -> Numeral | None:
    match = NUMBER.fullmatch(text)
    return _numeral(match) if match else None


def same_number(given: Numeral, expected: Numeral) -> bool:
    if _close(given, expected):
        return True
    if given.percent and not expected.percent:
        return _close(given.as_ratio(), expected)
    return expected.percent and not given.percent and _close(given, expected.as_ratio())


def _close(given: Numeral, expected: Numeral) -> bool:
    if given.value == expected.value:
        return True
    if 1 in (given.value.denominator, expected.value.denominator):
        return False
    # An expected 2.5 is exact; an expected 3.14 may itself have been rounded.
    finer = expected.step is not None and expected.step <= ROUNDING and expected.rounds(given.value)
    near = abs(given.value - expected.value) <= abs(expected.value) * ROUNDING
    return near and (finer or given.rounds(expected.value))


def _numeral(match: re.Match[str]) -> Numeral | None:
    step = None
    if match["words"]:
        value = Fraction(_spelled(match["words"].lower()), PARTS.get((match["part"] or "").lower(), 1))
    else:
        below = _decimal(match["below"] or "1")
        if not below:
            return None
        scale = SCALES.get((match["scale"] or "").lower(), 1) * Fraction(10) ** int(match["exponent"] or 0)
        value = (int(match["whole"] or 0) + _decimal(match["digits"]) / below) * scale
        if "." in match["digits"] and not match["below"]:
            step = scale / 10 ** len(match["digits"].partition(".")[2])
    sign = -1 if match["sign"] not in (None, "+") else 1
    return Numeral(sign * value, *match.span(), step, bool(match["percent"]), bool(match["words"]))


def _decimal(digits: str) -> Fraction:
    # Through Decimal, since int() refuses a long run of digits.
    return Fraction(Decimal(digits.replace(",", "")))


def _spelled(words: str) -> int:
    total = group = 0
    for word in re.split(r"[ -]", words):
        if word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            group += WORDS.get(word, word == "a")
    return total + group
