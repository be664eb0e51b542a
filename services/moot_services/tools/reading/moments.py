"""Cuts dates, times of day and lengths of time out of a question."""

import calendar
import datetime as dt
import re
from dataclasses import dataclass, replace
from fractions import Fraction

from dateutil.easter import easter

from moot_services.tools.reading.numbers import UNSIGNED, value
from moot_services.tools.reading.sheet import Sheet

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = _MONTH_NAMES.split()
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTH = rf"(?P<month>{'|'.join(_MONTHS)}|sept|{'|'.join(name[:3] for name in _MONTHS)})\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b(?!:\d)"
_YEAR = (
    r"(?:(?:,? ?| in | of |-)(?P<year>\d{4})\b(?! (?:business |working )?days)|,? (?P<near>this|next|"
    r"last) year)?"
)
_NAMED_DAYS = {
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "xmas": (12, 25),
    "new years eve": (12, 31),
    "new years": (1, 1),
    "new year": (1, 1),
    "halloween": (10, 31),
    "valentines": (2, 14),
    "fourth of july": (7, 4),
}
_NAMED = "|".join(_NAMED_DAYS).replace("years", "year'?s").replace("valentines", "valentine'?s")
_NEAR = {
    "day before yesterday": -2,
    "day after tomorrow": 2,
    "yesterday": -1,
    "tomorrow": 1,
    "today": 0,
    "now": 0,
}
_ORDINALS = {
    "first": 0,
    "1st": 0,
    "second": 1,
    "2nd": 1,
    "third": 2,
    "3rd": 2,
    "fourth": 3,
    "4th": 3,
    "last": -1,
}
_CLOCK = (
    r"(?<![\d:.+])(?:(?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
    r"(?: o'clock)? ?(?:(?P<half>[ap])\.?m\b\.?|in the (?P<part>morning|afternoon|evening))"
    r"|(?P<plain>(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)(?![\d:])|\b(?:12 )?(?P<word>noon|midday|"
    r"midnight)\b)"
)
SPAN = (
    r"(?P<unit>(?:(?:business|working|work) ?day|weekday|(?:calendar )?day"
    r"|week|fortnight|month|year|decade|hour|hr|minute|min|second|sec)s?)\b"
)
_SPANS = {"hr": "hours", "min": "minutes", "sec": "seconds", "calendar day": "days"}
_MULTIPLES = {"fortnights": (2, "weeks"), "decades": (10, "years")}
_FINER = {"hours": (60, "minutes"), "minutes": (60, "seconds"), "years": (12, "months")}


@dataclass(frozen=True)
class Date:
    start: int
    end: int
    year: int | None
    month: int
    day: int
    relative: bool = False

    @property
    def iso(self) -> str:
        """It may name no real day, such as February 30; the tool then says so."""
        return f"{self.year:04}-{self.month:02}-{self.day:02}"


def today(sheet: Sheet, start: int = 0, end: int = 0, offset: int = 0) -> Date:
    now = dt.date.today()
    if not sheet.volatile:
        sheet.notes.append(f"Today is {now} on the server.")
    sheet.volatile = True
    day = now + dt.timedelta(days=offset)
    return Date(start, end, day.year, day.month, day.day, relative=True)


def month_of(name: str) -> int:
    return next(number for number, month in enumerate(_MONTHS, 1) if month.startswith(name.lower()))


def take_dates(sheet: Sheet) -> list[Date]:
    """In the question's order. A year that is not given is None."""
    dates = [
        Date(*found.span(), int(found[1]), int(found[3]), int(found[4]))
        for found in sheet.take_all(r"(?<![\w./-])(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:T(?=\d)|\b)")
    ]
    dates += _numeric(sheet) + _computed(sheet)
    for pattern in (rf"\b{_DAY}(?: of |[ -]){MONTH}{_YEAR}", rf"\b{MONTH} (?:the )?{_DAY}{_YEAR}"):
        for found in sheet.take_all(pattern):
            dates.append(
                Date(*found.span(), _year(sheet, found), month_of(found["month"]), int(found["day"]))
            )
    for found in sheet.take_all(rf"\b(?P<name>{_NAMED})\b(?: day\b)?(?: (?:falls?|be) on)?{_YEAR}"):
        dates.append(
            Date(*found.span(), _year(sheet, found), *_NAMED_DAYS[found["name"].lower().replace("'", "")])
        )
    near = sheet.take_all(rf"\b({'|'.join(_NEAR)})\b(?:'s)?")
    # "Today is 3 May 2025. What is the date 10 days from today?" brings its own today.
    stated = any(
        re.fullmatch(r"(?: date)? (?:is|were|was) ", sheet.text[n.end() : d.start])
        for n in near
        for d in dates
    )
    if not stated or any(_NEAR[found[1].lower()] for found in near):
        dates += [today(sheet, *found.span(), _NEAR[found[1].lower()]) for found in near]
    return sorted(dates, key=lambda date: date.start)


def with_years(sheet: Sheet, dates: list[Date]) -> list[Date]:
    """Gives a date without a year that of its neighbour, or the one that keeps them in order."""
    if all(date.year is not None for date in dates):
        return dates
    if all(date.year is None for date in dates):
        dates = [replace(dates[0], year=today(sheet).year), *dates[1:]]
    known = next(date for date in dates if date.year is not None)
    assert known.year is not None
    filled = []
    for date in dates:
        later = date.start > known.start
        first, second = (known, date) if later else (date, known)
        wraps = (second.month, second.day) < (first.month, first.day)
        year = known.year + wraps * (1 if later else -1)
        filled.append(replace(date, year=year) if date.year is None else date)
    return filled


def take_clocks(sheet: Sheet) -> list[tuple[re.Match[str], str]]:
    """Each with its time as HH:MM."""
    return [(found, _clock(found)) for found in sheet.take_all(_CLOCK)]


def span_of(spelled: str) -> str:
    unit = spelled.lower().removesuffix("s")
    return "business_days" if re.match("business|work|weekday", unit) else _SPANS.get(unit, unit + "s")


def take_lengths(sheet: Sheet) -> dict[str, int] | None:
    """Lengths of time by unit; None if one is a fraction that no finer unit holds."""
    lengths: dict[str, int] = {}
    for found in sheet.take_all(rf"(?<![\w./-])(?P<count>{UNSIGNED}|an?)[ -]?{SPAN}"):
        unit = span_of(found["unit"])
        times, unit = _MULTIPLES.get(unit, (1, unit))
        count = times * Fraction(1 if found["count"].isalpha() else value(found["count"]))
        if count.denominator != 1 and unit in _FINER:
            count, unit = count * _FINER[unit][0], _FINER[unit][1]
        if count.denominator != 1 or unit in lengths:
            return None
        lengths[unit] = int(count)
    return lengths


def _year(sheet: Sheet, found: re.Match[str]) -> int | None:
    if found["near"]:
        return int(today(sheet).iso[:4]) + {"this": 0, "next": 1, "last": -1}[found["near"].lower()]
    return int(found["year"]) if found["year"] else None


def _numeric(sheet: Sheet) -> list[Date]:
    found = sheet.take_all(r"(?<![\w./-])(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<year>\d{4})\b")
    if told := sheet.take(r"\b(?:(dd/mm)|mm/dd)(?:/yyyy)?(?: format)?"):
        day_first = bool(told[1])
    elif any(max(int(date["a"]), int(date["b"])) > 12 for date in found):
        day_first = any(int(date["a"]) > 12 for date in found)
    else:
        day_first = any(date["mark"] == "." for date in found)
        order = "day first" if day_first else "month first"
        sheet.notes += [f"{date[0]} is read {order}." for date in found if int(date["a"]) != int(date["b"])]
    month, day = ("b", "a") if day_first else ("a", "b")
    return [Date(*date.span(), int(date["year"]), int(date[month]), int(date[day])) for date in found]


def _computed(sheet: Sheet) -> list[Date]:
    dates = []
    nth = rf"\b(?P<nth>{'|'.join(_ORDINALS)}) (?P<weekday>{'|'.join(_WEEKDAYS)}|day) (?:of|in) {MONTH},? "
    for found in sheet.take_all(nth + r"(?P<year>[1-9]\d{3})\b"):
        year, month, name = int(found["year"]), month_of(found["month"]), found["weekday"].lower()
        every = calendar.Calendar().itermonthdays2(year, month)
        days = [day for day, weekday in every if day and name in ("day", _WEEKDAYS[weekday])]
        dates.append(Date(*found.span(), year, month, days[_ORDINALS[found["nth"].lower()]]))
    for found in sheet.take_all(r"\beaster(?: sunday)?(?: in| of|,)? (1[6-9]\d\d|[23]\d{3})\b"):
        day = easter(int(found[1]))
        sheet.notes.append("Easter is that of the Western churches.")
        dates.append(Date(*found.span(), day.year, day.month, day.day))
    return dates


def _clock(found: re.Match[str]) -> str:
    if found["word"]:
        return "00:00" if found["word"].lower() == "midnight" else "12:00"
    if found["plain"]:
        return found["plain"] if found["plain"][2] == ":" else "0" + found["plain"]
    late = (found["half"] or found["part"]).lower() in ("p", "afternoon", "evening")
    seconds = f":{found['second']}" if found["second"] else ""
    return f"{int(found['hour']) % 12 + 12 * late:02}:{found['minute'] or '00'}{seconds}"
