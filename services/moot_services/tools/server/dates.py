"""Calendar arithmetic. Dates are Gregorian, also before that calendar was adopted."""

import calendar
import datetime as dt
from fractions import Fraction
from typing import Annotated, Literal

from dateutil.relativedelta import relativedelta
from pydantic import Field

from moot_services.tools.server.values import Outcome, counted, figure

Moment = Annotated[
    str,
    Field(
        max_length=40, description="YYYY-MM-DD, with THH:MM if needed", json_schema_extra={"format": "date"}
    ),
]
Steps = Annotated[int, Field(ge=-(10**9), le=10**9, description="Negative to go back")]
Span = Literal["days", "weeks", "months", "years", "business_days", "hours", "minutes", "seconds"]
Day = Literal[
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "weekday", "weekend"
]

SECONDS = {"weeks": 604_800, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_BUSINESS = "Business days are Monday to Friday; public holidays are not left out."


def moment(text: str) -> dt.datetime:
    try:
        parsed = dt.datetime.fromisoformat(text)
    except ValueError as error:
        raise ValueError(f"{text} is not a date: {error}") from None
    if parsed.tzinfo:
        raise ValueError(f"Give {text} without a UTC offset")
    return parsed


def spelled(when: dt.datetime) -> str:
    clock = f" at {when.time().isoformat().removesuffix(':00')}" if when.time() != dt.time() else ""
    return f"{when:%B} {when.day}, {when.year}{clock}"


def weekday(date: Moment, is_a: Day | None = None) -> Outcome:
    """Find the day of the week that a date falls on, or whether it is a given one."""
    day = moment(date)
    notes = ("The date is taken as Gregorian.",) if day.year < 1753 else ()
    if is_a:
        truth = is_a in (f"{day:%A}".lower(), "weekend" if day.weekday() > 4 else "weekday")
        name = is_a if is_a.startswith("week") else is_a.title()
        return Outcome(
            f"Whether {spelled(day)} is on a {name}", f"{'Yes' if truth else 'No'} ({day:%A})", notes
        )
    return Outcome(f"The day of the week of {spelled(day)}", f"{day:%A}", notes)


def calendar_fact(
    date: Moment, fact: Literal["leap_year", "days_in_year", "days_in_month", "day_of_year", "week_number"]
) -> Outcome:
    """Tell whether a year is a leap year, how long a month is, or a date's week number or day of the year."""
    day = moment(date)
    leap = calendar.isleap(day.year)
    reading, result = {
        "leap_year": (f"Whether {day.year} is a leap year", "Yes" if leap else "No"),
        "days_in_year": (f"Days in {day.year}", 365 + leap),
        "days_in_month": (f"Days in {day:%B} {day.year}", calendar.monthrange(day.year, day.month)[1]),
        "day_of_year": (f"The day of the year of {spelled(day)}", day.timetuple().tm_yday),
        "week_number": (f"The ISO week number of {spelled(day)}", day.isocalendar().week),
    }[fact]
    return Outcome(reading, str(result))


def date_difference(
    start: Moment, end: Moment, unit: Span = "days", inclusive: bool = False, whole: bool = False
) -> Outcome:
    """Count the days, weeks, months, years or business days between two dates, or find an age.

    `inclusive` counts both the first day and the last. `whole` leaves out an unfinished week or day.
    """
    first, last = sorted((moment(start), moment(end)))
    reading = f"From {spelled(first)} to {spelled(last)}{', counting both,' * inclusive}"
    reading += f" in {unit.replace('_', ' ')}"
    last += dt.timedelta(days=inclusive)
    if unit == "business_days":
        weeks, rest = divmod((last.date() - first.date()).days, 7)
        count = 5 * weeks + sum((first.weekday() + offset) % 7 < 5 for offset in range(rest))
        notes = (_BUSINESS,) if inclusive else (_BUSINESS, "The first date is counted and the last is not.")
        return Outcome(reading, counted(count, unit), notes)
    if unit in ("years", "months"):
        gap = relativedelta(last, first)
        parts = {"years": gap.years, "months": gap.months} if unit == "years" else {}
        parts = (parts or {"months": 12 * gap.years + gap.months}) | {"days": gap.days}
        more = " and ".join(counted(size, name) for name, size in parts.items() if size and name != unit)
        return Outcome(reading, counted(parts[unit], unit) + (f" (and {more})" if more else ""))
    length = Fraction((last - first) // dt.timedelta(seconds=1), SECONDS[unit])
    text, remark = figure(Fraction(int(length)) if whole else length)
    weeks, days = divmod((last - first).days, 7)
    split = f" ({counted(weeks, 'weeks')} and {counted(days, 'days')})" if unit == "weeks" and days else ""
    return Outcome(reading + remark, counted(text, unit) + split)


def date_add(
    date: Moment,
    years: Steps = 0,
    months: Steps = 0,
    weeks: Steps = 0,
    days: Steps = 0,
    business_days: Steps = 0,
    hours: Steps = 0,
    minutes: Steps = 0,
) -> Outcome:
    """Find the date that is some days, weeks, months, years or business days after or before a date."""
    start = moment(date)
    steps = {"years": years, "months": months, "weeks": weeks, "days": days}
    steps |= {"business_days": business_days, "hours": hours, "minutes": minutes}
    shifted = start + relativedelta(years=years, months=months)
    notes = [f"{shifted:%B} has no day {start.day}, so its last day is used."] * (shifted.day != start.day)
    end = _business_days_on(
        shifted + dt.timedelta(days, weeks=weeks, hours=hours, minutes=minutes), business_days
    )
    moves = [f"{'plus' if n > 0 else 'minus'} {counted(abs(n), unit)}" for unit, n in steps.items() if n]
    result = f"{end.date()} ({end:%A}, {spelled(end)})"
    return Outcome(" ".join([spelled(start), *moves]), result, (*notes, *[_BUSINESS] * bool(business_days)))


def _business_days_on(day: dt.datetime, count: int) -> dt.datetime:
    if not count:
        return day
    step = dt.timedelta(days=1 if count > 0 else -1)
    weeks, rest = divmod(abs(count) - 1, 5)
    day += 7 * weeks * step
    for _ in range(rest + 1):
        day += step
        while day.weekday() > 4:
            day += step
    return day
