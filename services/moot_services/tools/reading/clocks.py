"""Reads questions about time zones, times of day and Unix time."""

import re

from moot_services.tools.reading.dates import direction
from moot_services.tools.reading.moments import take_clocks, take_dates, take_lengths, with_years
from moot_services.tools.reading.sheet import CUT, Call, Reader, Sheet, compiled
from moot_services.tools.reading.zones import Zone, take_zones

_A_CLOCK = r"\d:\d\d|\d ?[ap]\.?m\b|\b(?:noon|midday|midnight|morning|afternoon|evening)\b"


def _on_date(sheet: Sheet) -> dict[str, str] | None:
    """The `date` argument, if any; None if there are several dates."""
    sheet.take(r"\b(?:right )?now\b")
    dates = with_years(sheet, take_dates(sheet))
    sheet.volatile |= not dates
    return None if len(dates) > 1 else {"date": dates[0].iso} if dates else {}


def _source(text: str, clock: re.Match[str], zones: list[Zone]) -> Zone | None:
    for zone in zones:
        if zone.end <= clock.start() and text[zone.end : clock.start()].strip().lower() in ("", "time"):
            return zone
    for zone in zones:
        gap = text[clock.end() : zone.start].replace(CUT, "")
        if zone.start >= clock.end() and compiled(
            r"(?:\W|\b(?:in|on|the|here|local|time|from)\b)*"
        ).fullmatch(gap):
            # In "3pm in London from Tokyo", either could be meant.
            rival = any(text[: other.start].lower().endswith("from ") for other in zones if other is not zone)
            return None if rival else zone
    asked = compiled(r"(?:\b(?:what|which)\b[^.,?]*|\bto )$")
    stated = [zone for zone in zones if not asked.search(text[: zone.start])]
    return stated[0] if len(stated) == 1 else None


def _conversion(sheet: Sheet) -> Call | None:
    zones, date, clocks = take_zones(sheet), _on_date(sheet), take_clocks(sheet)
    if len(zones) != 2 or len(clocks) != 1 or date is None:
        return None
    if not (source := _source(sheet.text, clocks[0][0], zones)):
        return None
    if sheet.has(r"\b(?:fl[iy]\w*|arriv\w+|lands?|train|how (?:long|many|much|far))\b"):
        sheet.guessed = True
        if not sheet.has(r"\bthat\b"):
            return None
    target = next(zone for zone in zones if zone is not source)
    return Call(
        "convert_time", {"time": clocks[0][1], "from_zone": source.name, "to_zone": target.name, **date}
    )


def _now(sheet: Sheet) -> Call | None:
    asked = sheet.take(
        r"\bwhat time is it\b|\bwhat time it is\b|\b(?:the|current|local) time\b(?! zone)|^time\b"
    )
    zones = take_zones(sheet)
    sheet.volatile = sheet.bare = True
    return Call("current_time", {"zone": zones[0].name}) if asked and len(zones) == 1 else None


def _zone_difference(sheet: Sheet) -> Call | None:
    zones, date = take_zones(sheet), _on_date(sheet)
    if len(zones) != 2 or date is None:
        return None
    if compiled(r"\b(?:ahead of|behind) $").search(sheet.text[: zones[0].start]):
        zones.reverse()
    return Call("zone_difference", {"zone": zones[0].name, "other_zone": zones[1].name, **date})


def _shift(sheet: Sheet) -> Call | None:
    clocks, lengths = take_clocks(sheet), take_lengths(sheet)
    if len(clocks) != 1 or not lengths or set(lengths) - {"hours", "minutes", "seconds"} or take_zones(sheet):
        return None
    asked, sign = sheet.has(r"\b(?:what time|when|clock|(?:end|finish|arrival) time)\b"), direction(sheet)
    if sheet.has(r"\bhow\b") or sign is None or (not asked and (sheet.guessed or sheet.has(f"in {CUT}"))):
        return None
    return Call("time_add", {"time": clocks[0][1]} | {unit: sign * count for unit, count in lengths.items()})


def _difference(sheet: Sheet) -> Call | None:
    clocks = take_clocks(sheet)
    asked = sheet.take(
        r"(?:\b(?:how many|number of)|^) ?(?:hours and minutes|(hours|minutes|seconds))\b"
        r"|\bhow (?:long|much time)\b|\b(?:time|difference|duration) (?:between|from)\b"
    )
    asked = asked or sheet.take(r"\b(?:elapsed|duration)()\b")
    if len(clocks) != 2 or not asked or take_zones(sheet):
        return None
    (first, start), (second, end) = clocks
    # In "9:00 to 5:30", the second time is more likely the afternoon than the next morning.
    if end < start and any(found["plain"] and len(found["plain"]) == 4 for found in (first, second)):
        return None
    if sheet.has(rf"\b(?:until|till|til|to) {CUT}+.* (?:from|is|'s|it's) {CUT}"):
        start, end = end, start
    unit = (sheet.take(r"\bin (hours|minutes|seconds)\b(?! and)") or asked)[1]
    sheet.take(r"\bin hours and minutes\b")
    if end < start:
        sheet.take(r"\b(?:next|following) (?:morning|day)\b|\bovernight\b")
    elif sheet.has(r"\b(?:next|following|tomorrow|yesterday)\b"):
        return None
    return Call("time_difference", {"start": start, "end": end} | ({"unit": unit.lower()} if unit else {}))


def _other_clock(sheet: Sheet) -> Call | None:
    asked = sheet.take(r"\b(?:(?:12|24)[- ]?(?:h|hr|hour)s?|military|am/pm)\b")
    clocks = take_clocks(sheet)
    sheet.bare = True
    if any(found["plain"] and len(found["plain"]) == 4 for found, _ in clocks):
        return None  # 5:30 may be morning or afternoon.
    return Call("time_add", {"time": clocks[0][1]}) if asked and len(clocks) == 1 else None


def _unix(sheet: Sheet) -> Call | None:
    zones, dates, clocks = take_zones(sheet), take_dates(sheet), take_clocks(sheet)
    if len(zones) > 1:
        return None
    zone = {"zone": zones[0].name} if zones else {}
    if len(dates) == 1 and dates[0].year and not dates[0].relative and len(clocks) < 2:
        return Call("to_unix_time", {"date": "T".join([dates[0].iso, *(at for _, at in clocks)]), **zone})
    if dates or clocks or not (stamp := sheet.take(r"(?<![\w.,-])(?:(\d{10})000|\d{1,11})\b")):
        return None
    sheet.notes += ["The timestamp is read as milliseconds."] * bool(stamp[1])
    sheet.bare = len(stamp[0]) < 8
    # "The Unix timestamp of 2020" asks the other way round.
    return (
        Call("from_unix_time", {"timestamp": int(stamp[1] or stamp[0]), **zone})
        if len(stamp[0]) != 4
        else None
    )


_ZONED = (
    "time zone timezone local standard when from convert converted over then currently current now right "
)
READERS = (
    Reader(_A_CLOCK, _conversion, _ZONED + "change translate corresponds correspond someone"),
    Reader(r"\btime\b", _now, _ZONED + "moment"),
    Reader(
        r"\b(?:time|hours?)(?: zone)? difference\b|\b(?:hours|far) (?:ahead|behind)\b|"
        r"\bhours\b.*\b(?:ahead|behind)\b",
        _zone_difference,
        _ZONED + "difference between hour hours ahead behind far",
    ),
    Reader(
        _A_CLOCK, _shift, "time when from now currently clock say read start starts end ends finish duration"
    ),
    Reader(_A_CLOCK, _other_clock, "time format clock convert write notation"),
    Reader(
        _A_CLOCK,
        _difference,
        "between from until till til time passed pass elapsed elapse difference apart total",
    ),
    Reader(
        r"\b(?:unix|epoch|posix|timestamp)\b",
        _unix,
        _ZONED
        + "unix epoch posix timestamp stamp date day datetime human readable seconds corresponds correspond "
        "represent represents mean turn format",
    ),
)
