"""The figures that a text states, by value, so that 1,200.50 equals 1200.5."""

import re
from decimal import Decimal

DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}(?!\d)|\d{1,24})(?:\.\d{1,24})?|\.\d{1,24}"
_NUMBER = re.compile(r"(?:(?<![\w)])-)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?", re.ASCII)
_LIST_MARKER = re.compile(r"^[ \t#*]*(?:Step )?\d+[.):]\**\s|\bExpert \d\b", re.MULTILINE | re.IGNORECASE)


def numbers_in(text: str) -> set[Decimal]:
    return {Decimal(number.replace(",", "")) for number in _NUMBER.findall(_LIST_MARKER.sub("", text))}
