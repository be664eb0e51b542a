"""Reads questions about weekdays, the calendar, and the time between or after dates."""

import re
from dataclasses import replace

from moot_services.tools.reading.moments import (
    MONTH,
    SPAN,
    Date,
    month_of,
    span_of,
    take_clocks,
    take_dates,
    take_lengths,
    today,
    with_years,
)
from moot_services.tools.reading.sheet import CUT, Call, Reader, Sheet, compiled

_WEEKDAY = r"\b(?:day of (?:the )?week|week ?day)\b"
_FORWARD = r"\b(?:after|plus|add(?:ing|ed)?|later|forward|ahead|past)\b|\+"
_BACKWARD = r"\b(?:before|ago|minus|subtract(?:ing|ed)?|earlier|prior|back(?:wards?)?|take away)\b| - "


def direction(sheet: Sheet) -> int | None:
    """Whether a length of time is to be added or taken away; None if the question says both."""
    forward, backward = sheet.take_all(_FORWARD), sheet.take_all(_BACKWARD)
    # "1 March is 3 days before what?" and "what date is 5 May 10 days after?" run the other way.
    last = max((found.end() for found in forward + backward), default=0)
    dangles = re.fullmatch(r" (?:what|which)(?: date| day| time)?\W*", sheet.text[last:], re.I) or (
        any(found[0].lower() in ("after", "before") and found.end() == last for found in forward + backward)
        and not sheet.text[last:].strip(" ?.")
    )
    if (forward and backward) or (last and dangles):
        return None
    if not (forward or backward or sheet.has(rf"{CUT} (?:on )?from\b|\bin {CUT}")):
        sheet.guessed = True
    asks_start = sheet.has(r"\b(?:when|what|which)\b[^.,]*\b(?:start|begin|leave|born|issued|put)")
    if asks_start and not backward:
        sheet.guessed = True
        return None if forward else -1
    return -1 if backward else 1


def _moments(sheet: Sheet, dates: list[Date]) -> list[str] | None:
    """The dates, each with its time of day if all have one."""
    clocks = take_clocks(sheet)
    days = [date.iso for date in with_years(sheet, dates)]
    if not clocks:
        return days
    return (
        [f"{day}T{at}" for day, (_, at) in zip(days, clocks, strict=True)]
        if len(clocks) == len(days)
        else None
    )


def _weekday(sheet: Sheet) -> Call | None:
    dates = take_dates(sheet)
    guess = sheet.take(r"\b(?:on )?(?:a|the) ((?:mon|tues|wednes|thurs|fri|satur|sun)day|weekend)(?=\W*$)")
    guess = guess or sheet.take(r"\ba (weekday)(?=\W*$)")
    named = guess or sheet.take(_WEEKDAY)
    if sheet.has(r"\b(?:after|before|next|following|previous|prior|later|earlier)\b"):
        return None
    if len(dates) != 1 or not (named or sheet.take(r"\b(?:what|which) day\b(?! of)")):
        return None
    # "What day is March 17?" may be after St Patrick's Day.
    sheet.guessed = not named and dates[0].year is None and not sheet.has(r"\b(?:fall|land)")
    asked = {"is_a": guess[1].lower()} if guess else {}
    return Call("weekday", {"date": with_years(sheet, dates)[0].iso, **asked})


def _named_date(sheet: Sheet) -> Call | None:
    if sheet.has(r"\b(?:orthodox|greek|russian|coptic|julian)\b"):
        return None
    dates = take_dates(sheet)
    return Call("date_add", {"date": dates[0].iso}) if len(dates) == 1 and dates[0].year else None


def _calendar_fact(sheet: Sheet) -> Call | None:
    if dates := with_years(sheet, take_dates(sheet)):
        facts = sheet.take_named(
            {
                "day_of_year": "day (?:number )?of (?:the )?year|day number",
                "week_number": "(?:iso |calendar )?week",
            }
        )
        fits = len(dates) == len(facts) == 1 and not sheet.has(r"\bday of\b")
        return Call("calendar_fact", {"date": dates[0].iso, "fact": facts[0]}) if fits else None
    month, year = sheet.take(rf"\b{MONTH}"), sheet.take(r"\b\d{4}\b")
    sheet.bare = True
    if not year:
        return None
    if sheet.take(r"\b(?:how many|number of) days\b|^days\b"):
        fact = "days_in_month" if month else "days_in_year"
    elif not month and not sheet.has(r"\b(?:what|which|how)\b") and sheet.take(r"\bleap[ -]year\b"):
        fact = "leap_year"
    else:
        return None
    return Call(
        "calendar_fact", {"date": f"{year[0]}-{month_of(month[1]) if month else 1:02}-01", "fact": fact}
    )


def _shift(sheet: Sheet) -> Call | None:
    asked = sheet.take(_WEEKDAY) or sheet.has(r"\b(?:(?:what|which) day|date|when|deadline)\b")
    dates = take_dates(sheet)
    sheet.text = compiled(r"\bthe (?=(?:day|week) (?:after|before)\b)").sub("  1 ", sheet.text)
    lengths = take_lengths(sheet)
    if not lengths or "seconds" in lengths or sheet.has(r"\bhow (?:many|much|long|old)\b"):
        return None
    if not dates and asked and sheet.has(rf"\bago\b|\bin {CUT}") and not {"hours", "minutes"} & set(lengths):
        dates = [today(sheet)]
    sign = direction(sheet)
    if len(dates) != 1 or sign is None or not (start := _moments(sheet, dates)):
        return None
    if ("T" not in start[0] and dates[0].relative and {"hours", "minutes"} & set(lengths)) or (
        sheet.guessed and not asked
    ):
        return None
    return Call("date_add", {"date": start[0]} | {unit: sign * count for unit, count in lengths.items()})


def _difference(sheet: Sheet) -> Call | None:
    sheet.text = compiled(r"\bhow many nights\b").sub("how many days", sheet.text)
    dates = take_dates(sheet)
    inclusive = sheet.take(
        r"\binclusive(?:ly)?\b|\b(?:including|counting) both(?: (?:the )?(?:days|dates|ends))?"
    )
    age = sheet.take(r"\bhow old\b|\bage\b") if sheet.has(r"\b(?:born|birth\w*|dob)\b") else None
    whole = sheet.has(r"\b(?:full|whole|complete) weeks\b")
    counted = sheet.take(
        rf"(?:\b(?:how many|number of|count(?: the)?|in) (?:full |whole |completed? |more )?|^\W*){SPAN}"
    )
    if not (
        counted or age or sheet.take(r"\bhow (?:long|far apart|much time)\b|\b(?:difference|time) between\b")
    ):
        return None
    alone = len(dates) == 1
    if len(dates) == 1 and (age or sheet.has(r"\b(?:since|ago|old)\b")):
        dates.append(today(sheet, len(sheet.text)))
    elif len(dates) == 1 and sheet.has(r"\b(?:until|till|til|left|away|to go|before)\b"):
        dates.insert(0, today(sheet, -1))
    elif len(dates) == 2 and dates[1].relative and dates[0].year is None and not sheet.has(r"\bsince\b"):
        dates = [replace(dates[1], start=-1), dates[0]]
    unit = span_of(counted["unit"]) if counted else "years" if age else "days"
    if len(dates) != 2 or unit in ("fortnights", "decades") or not (ends := _moments(sheet, dates)):
        return None
    if any(date.relative for date in dates) and unit in ("hours", "minutes", "seconds"):
        return None
    if _runs_backwards(sheet, ends, in_order=alone):
        return None
    arguments = {"start": ends[0], "end": ends[1], "unit": unit} | ({"whole": True} if whole else {})
    return Call("date_difference", arguments | ({"inclusive": True} if inclusive else {}))


def _runs_backwards(sheet: Sheet, ends: list[str], *, in_order: bool) -> bool:
    """The tool gives a distance, which would hide that a date to wait for has passed."""
    if side := sheet.has(rf"{CUT} (after|before) {CUT}"):
        return not in_order and (ends[0] > ends[1]) != (side[1].lower() == "after")
    return in_order and ends[0] > ends[1]


_FALLS = "fall falls fell land lands landed going date day "
_DATED = (
    r"\d|today|tomorrow|yesterday|christmas|xmas|new year|halloween|valentine|july|\ba (?:week|month|"
    r"year|fort)"
)
READERS = (
    Reader(rf"^(?=.*(?:day|weekend)\b)(?=.*(?:{_DATED}))", _weekday, _FALLS + "born"),
    Reader(
        r"\b(?:when|date)\b.*(?:\beaster\b|day (?:of|in) |today|tomorrow)|today'?s date|"
        r"\b(?:first|second|third|fourth|last) \w*day (?:of|in) ",
        _named_date,
        _FALLS + "when",
    ),
    Reader(
        r"\bleap\b|\bdays\b|\bweek\b|\bday (?:of|number)",
        _calendar_fact,
        _FALLS + "year month number has had altogether total",
    ),
    Reader(
        rf"(?:\d|\ban?|\bthe)[ -]?{SPAN}",
        _shift,
        _FALLS + "from starting start count counting go time calendar when",
    ),
    Reader(
        rf"^(?=.*(?:s\b|how|age|between))(?=.*(?:{_DATED}))",
        _difference,
        "between from until till til since ago apart passed elapsed has been lie separate difference "
        "left remain "
        "remaining away go before after old born birth birthday date dates someone somebody person who "
        "am he she "
        "they total count number gap long time",
    ),
)
