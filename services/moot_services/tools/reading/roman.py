"""Reads questions about Roman numerals."""

import re

from moot_services.tools.reading.numbers import WHOLE, whole
from moot_services.tools.reading.sheet import CUT, Call, Reader, Sheet

_NAMED = (
    r"\broman (?:numerals?|numbers?|notation)\b|"
    r"(?:\b(?:in|to|into|from|as)|->|→) roman\b(?=\W*$| to\b)|^roman for\b|\bromans (?:have )?writ(?:e|ten)\b"
)
_NUMERAL = r"\b(?-i:(?!I\b)[MDCLXVI]+\b(?!')|(?<= )[mdclxvi]{3,}(?=\W*$| in\b))"
_STANDARD = re.compile("M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})")
_AS_NUMBER = r"\b(?:numbers?|numerals?|decimal|integer|digits|arabic|year)\b"


def _roman(sheet: Sheet) -> Call | None:
    if sheet.has(r"\bhow many\b"):
        return None
    named = sheet.take(_NAMED)
    if named and (number := sheet.take(WHOLE)):
        return Call("to_roman", {"number": whole(number[0])})
    numeral = sheet.take_quote()
    if numeral is None and (found := sheet.take(_NUMERAL)):
        numeral = found[0]
    if not numeral or not re.fullmatch("[MDCLXVI]+", numeral.upper()):
        return None
    if not named:
        # XL, DC, CLI and CIVIL are not numerals unless the question says so.
        asked = sheet.has(_AS_NUMBER)
        if len(numeral) < (3 if asked else 4) or not _STANDARD.fullmatch(numeral):
            return None
        if sheet.has(rf"\b(?:did|was|is)\b.* (?-i:[A-Z][a-z]+) {CUT}"):  # "What year did Louis XIV die?"
            return None
        sheet.guessed = sheet.bare = not asked
    return Call("from_roman", {"numeral": numeral})


READERS = (
    Reader(
        r"\bromans?\b|\b(?-i:[MDCLXVI]{3,})\b",
        _roman,
        "write written say express convert turn translate change put number numbers numeral numerals decimal "
        "integer digits arabic regular normal ordinary year mean means stand represent represents from "
        "look using decode read",
    ),
)
