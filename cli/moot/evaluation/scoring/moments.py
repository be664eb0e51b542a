"""Dates and times of day, however they are spelled."""

import re
from dataclasses import dataclass
from datetime import datetime, time
from itertools import pairwise

from dateutil import parser

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
DAY = r"\d{1,2}(?:st|nd|rd|th)?\b"
DATE = re.compile(
    rf"\b(?:\d{{1,2}}[-/.]\d{{1,2}}[-/.]\d{{4}}|\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}"
    rf"|(?:{MONTH} {DAY}|{DAY}(?: of |[ -]){MONTH})(?:(?:,? |-)\d{{4}})?)(?!\d)",
    re.I,
)
TIME = re.compile(
    r"(?<![\d:.])(?<!\d[-+])(?:\d{1,2}(?::\d\d){0,2} ?[ap]\.?m\b\.?|\d{1,2}(?::\d\d){1,2}(?![\d:]))"
    r"|\b(?:noon|midnight)\b",
    re.I,
)
WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b", re.I)
# A leap year, so that 29 February parses, and one that no question means.
NO_YEAR = 4

Day = tuple[int, int, int]


@dataclass(frozen=True)
class Moment:
    days: frozenset[Day]
    """Two for a date like 01/02/2024."""
    clock: time | None
    shown: str

    def gives(self, expected: Moment) -> bool:
        days = self.days | {(NO_YEAR, month, day) for _, month, day in self.days}
        return expected.days <= days and expected.clock in (None, self.clock)


def whole_moment(text: str) -> Moment | None:
    rest = WEEKDAY.sub("", TIME.sub("", DATE.sub("", text, 1), 1))
    moment = pick_moment(text, "") if re.fullmatch(r"(?:[ ,TZ]|at|on|UTC|GMT)*", rest) else None
    return moment if moment and (moment.days or moment.clock is not None) else None


def pick_moment(passage: str, question: str) -> Moment | None:
    dates, times = _one(DATE, passage, question), _one(TIME, passage, question)
    if dates is None and times is None:
        return None
    shown = " ".join(filter(None, (dates, times))) or passage
    return Moment(_days(dates) if dates else frozenset(), _clock(times) if times else None, shown)


def _one(pattern: re.Pattern[str], passage: str, question: str) -> str | None:
    """The last that does not merely repeat the question; empty when there is a choice of them."""
    value = _days if pattern is DATE else _clock
    asked = {value(match[0]) for match in pattern.finditer(question)}
    found = list(pattern.finditer(passage))[-20:]
    for first, second in pairwise(found):
        between = passage[first.end() : second.start()]
        if value(first[0]) != value(second[0]) and re.search(r"\b(?:or|maybe)\b|^(?:,|,? and) $", between):
            return ""
    new = [match for match in found if value(match[0]) not in asked] or found
    return new[-1][0] if new else None


def _days(text: str) -> frozenset[Day]:
    either_order = re.fullmatch(r"\d{1,2}[-/.]\d{1,2}[-/.]\d{4}", text)
    readings = (_parse(text, dayfirst) for dayfirst in ((False, True) if either_order else (False,)))
    return frozenset((day.year, day.month, day.day) for day in readings if day)


def _clock(text: str) -> time | None:
    parsed = _parse({"noon": "12:00", "midnight": "0:00"}.get(text.lower(), text.replace(".", "")))
    return parsed.time() if parsed else None


def _parse(text: str, dayfirst: bool = False) -> datetime | None:
    try:
        return parser.parse(text, default=datetime(NO_YEAR, 1, 1), dayfirst=dayfirst)
    except ValueError, OverflowError:
        return None
