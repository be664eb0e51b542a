"""Times of day, time zones and Unix time."""

import datetime as dt
import re
from fractions import Fraction
from typing import Annotated, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field

from moot_services.tools.server.dates import SECONDS, Moment, Steps, moment, spelled
from moot_services.tools.server.values import Outcome, counted, figure

Clock = Annotated[str, Field(pattern=r"^([01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?$", description="HH:MM, 24-hour")]
Zone = Annotated[str, Field(max_length=60, description="IANA time zone, or an offset such as UTC+05:30")]

_ANY_DAY = dt.date(2000, 1, 1)


def convert_time(time: Clock, from_zone: Zone, to_zone: Zone, date: Moment | None = None) -> Outcome:
    """Convert a time of day from one time zone or city to another, on a date or today."""
    source, target = _zone(from_zone), _zone(to_zone)
    day = moment(date) if date else dt.datetime.now(source)
    start = dt.datetime.combine(day.date(), dt.time.fromisoformat(time), source)
    if start.astimezone(dt.UTC).astimezone(source).time() != start.time():
        raise ValueError(f"{time} does not exist in {from_zone} on {start.date()}: the clocks go forward")
    twice = start.utcoffset() != start.replace(fold=1).utcoffset()
    end = start.astimezone(target)
    dated = date or isinstance(source, ZoneInfo) or isinstance(target, ZoneInfo)
    on = f" on {spelled(moment(str(start.date())))}" if dated else ""
    return Outcome(
        f"{time} in {_place(from_zone)}{on}, in {_place(to_zone)}",
        _clock(end, start.date()),
        (f"{time} comes twice that day, as the clocks go back; the first is used.",) if twice else (),
    )


def current_time(zone: Zone) -> Outcome:
    """Tell the time and date right now in a time zone or city."""
    now = dt.datetime.now(_zone(zone)).replace(second=0, microsecond=0)
    return Outcome(f"The time now in {_place(zone)}", f"{_clock(now, now.date())} on {now:%A}, {now.date()}")


def zone_difference(zone: Zone, other_zone: Zone, date: Moment | None = None) -> Outcome:
    """Find how many hours one time zone or city is ahead of or behind another."""
    when = moment(date).replace(hour=12, tzinfo=dt.UTC) if date else dt.datetime.now(dt.UTC)
    here, there = (when.astimezone(_zone(name)).replace(tzinfo=None) for name in (zone, other_zone))
    hours = counted(figure(Fraction(abs(here - there) // dt.timedelta(seconds=1), 3600))[0], "hours")
    side = "" if here == there else " ahead" if here > there else " behind"
    return Outcome(f"{_place(zone)} compared with {_place(other_zone)} on {when.date()}", hours + side)


def time_add(time: Clock, hours: Steps = 0, minutes: Steps = 0, seconds: Steps = 0) -> Outcome:
    """Find the time of day some hours and minutes after or before another."""
    step = dt.timedelta(hours=hours, minutes=minutes, seconds=seconds)
    reading = f"{time} {'minus' if step.days < 0 else 'plus'} {_duration(abs(step))}"
    return Outcome(reading if step else time, _clock(_on_any_day(time) + step, _ANY_DAY))


def time_difference(
    start: Clock, end: Clock, unit: Literal["hours", "minutes", "seconds"] | None = None
) -> Outcome:
    """Find how long it is from one time of day to another."""
    gap = _on_any_day(end) - _on_any_day(start)
    reading = f"From {start} to {end}{' the next day' * (gap.days < 0)}"
    split = _duration(dt.timedelta(seconds=gap.seconds))
    if unit is None:
        return Outcome(reading, split)
    text, remark = figure(Fraction(gap.seconds, SECONDS[unit]))
    return Outcome(reading + remark, counted(text, unit) + f" ({split})" * ("." in text))


def from_unix_time(timestamp: Annotated[int, Field(ge=-(10**10), le=10**11)], zone: Zone = "UTC") -> Outcome:
    """Turn a Unix timestamp, in seconds since the epoch, into a date and time."""
    when = dt.datetime.fromtimestamp(timestamp, _zone(zone))
    return Outcome(f"Unix time {timestamp} in {_place(zone)}", f"{when:%Y-%m-%d %H:%M:%S %Z}")


def to_unix_time(date: Moment, zone: Zone = "UTC") -> Outcome:
    """Turn a date and time into a Unix timestamp."""
    when = moment(date).replace(tzinfo=_zone(zone))
    return Outcome(f"The Unix time of {spelled(when)} in {_place(zone)}", str(int(when.timestamp())))


def _zone(name: str) -> dt.tzinfo:
    if name == "UTC":
        return dt.UTC
    if re.fullmatch(r"UTC[+-](0\d|1[0-4]):[0-5]\d", name):
        return dt.timezone(dt.datetime.strptime(name[3:], "%z").utcoffset() or dt.timedelta())
    try:
        return ZoneInfo(name)
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise ValueError(
            f"Unknown time zone {name!r}: use a name such as Europe/Paris, or UTC+01:00"
        ) from None


def _place(zone: str) -> str:
    return zone.replace("_", " ")


def _on_any_day(time: str) -> dt.datetime:
    return dt.datetime.combine(_ANY_DAY, dt.time.fromisoformat(time))


def _clock(when: dt.datetime, since: dt.date) -> str:
    days = (when.date() - since).days
    near = {0: "", 1: ", the next day", -1: ", the day before"}
    shift = near.get(days, f", {abs(days)} days {'later' if days > 0 else 'earlier'}")
    rest = f"{when:%M:%S}" if when.second else f"{when:%M}"
    return f"{when.hour % 12 or 12}:{rest} {'AM' if when.hour < 12 else 'PM'} ({when:%H}:{rest}){shift}"


def _duration(span: dt.timedelta) -> str:
    minutes, seconds = divmod(span // dt.timedelta(seconds=1), 60)
    parts = zip((*divmod(minutes, 60), seconds), ("hours", "minutes", "seconds"), strict=True)
    return " ".join(counted(size, unit) for size, unit in parts if size) or "0 minutes"
