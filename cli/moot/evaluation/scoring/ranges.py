"""Reads the solution of an inequality: `2 <= x <= 5`, `(x < 1) | (3 < x)` or `(-oo, 1) U (3, oo)`."""

import math
import re
from fractions import Fraction

Bound = tuple[Fraction | float, bool]
"""A value, and whether it is included."""
Range = tuple[Bound, Bound]

_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "∞": "oo"})
_VALUE = r"[-+]?(?:oo|inf(?:inity)?|\d{1,30}(?:\.\d{1,30}|/[1-9]\d{0,30})?)"
_INTERVAL = rf"([(\[]) ?({_VALUE}), ?({_VALUE}) ?([)\]])"
_COMPARISON = rf"(?:({_VALUE}) ?([<>]=?) ?)?[a-z](?: ?([<>]=?) ?({_VALUE}))?"
_OPEN: Range = (-math.inf, False), (math.inf, False)


def is_inequality(text: str) -> bool:
    return bool(re.search("[<>≤≥]", text) and ranges(text))


def ranges(text: str) -> list[Range] | None:
    """None unless that is all that the text says."""
    text = re.sub(r"^[a-z] ?(?:∈|in\b) ?", "", text.translate(_SIGNS).strip(" ."))
    found = [_range(part.strip()) for part in re.split(r",? or |\||∪| U ", text)]
    return None if None in found else sorted(filter(None, found))


def _range(text: str) -> Range | None:
    if interval := re.fullmatch(_INTERVAL, text):
        return _bound(interval[2], interval[1] == "["), _bound(interval[3], interval[4] == "]")
    low, high = _OPEN
    for condition in re.split(r"&| and ", text):
        found = re.fullmatch(_COMPARISON, condition.strip(" ()"))
        if not found or not (found[2] or found[3]):
            return None
        for value, sign, below in ((found[1], found[2], "<"), (found[4], found[3], ">")):
            if sign and sign[0] == below:
                low = max(low, _bound(value, "=" in sign))
            elif sign:
                high = min(high, _bound(value, "=" in sign))
    return low, high


def _bound(value: str, included: bool) -> Bound:
    if value[-1].isdigit():
        return Fraction(value), included
    return -math.inf if value[0] == "-" else math.inf, False
