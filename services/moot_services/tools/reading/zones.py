"""Cuts time zones out of a question: IANA names, offsets, abbreviations, cities and countries."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from moot_services.tools.reading.sheet import Sheet

_OFFSETS = {
    "utc": "",
    "gmt": "",
    "zulu": "",
    "est": "-05:00",
    "edt": "-04:00",
    "cst": "-06:00",
    "cdt": "-05:00",
    "mst": "-07:00",
    "mdt": "-06:00",
    "pst": "-08:00",
    "pdt": "-07:00",
    "akst": "-09:00",
    "hst": "-10:00",
    "bst": "+01:00",
    "cet": "+01:00",
    "cest": "+02:00",
    "eet": "+02:00",
    "eest": "+03:00",
    "msk": "+03:00",
    "ist": "+05:30",
    "pkt": "+05:00",
    "sgt": "+08:00",
    "hkt": "+08:00",
    "jst": "+09:00",
    "kst": "+09:00",
    "awst": "+08:00",
    "acst": "+09:30",
    "aest": "+10:00",
    "aedt": "+11:00",
    "nzst": "+12:00",
    "nzdt": "+13:00",
    "brt": "-03:00",
    "sast": "+02:00",
    "eastern standard": "-05:00",
    "central standard": "-06:00",
    "mountain standard": "-07:00",
    "pacific standard": "-08:00",
    "eastern daylight": "-04:00",
    "pacific daylight": "-07:00",
    "india standard": "+05:30",
    "indian standard": "+05:30",
    "japan standard": "+09:00",
    "greenwich mean": "",
}
# Places that the tz database does not name.
_PLACES = {
    "America/New_York": "et,eastern,us eastern,east coast,nyc,ny,new york city,boston,washington dc,dc,miami,"
    "atlanta,philadelphia,orlando,pittsburgh,charlotte,baltimore",
    "America/Chicago": "ct,central,us central,dallas,houston,austin,minneapolis,new orleans,nashville,"
    "san antonio",
    "America/Denver": "mt,mountain,salt lake city,colorado",
    "America/Los_Angeles": "pt,pacific,us pacific,west coast,la,california,san francisco,sf,seattle,san "
    "diego,las vegas",
    "America/Toronto": "montreal,ottawa",
    "America/Edmonton": "calgary",
    "America/Sao_Paulo": "rio,rio de janeiro,brasilia",
    "Pacific/Honolulu": "hawaii",
    "Pacific/Auckland": "wellington,new zealand",
    "Europe/London": "uk,england,britain,united kingdom,scotland,edinburgh,manchester,glasgow",
    "Europe/Berlin": "germany,munich,frankfurt,hamburg,central european",
    "Europe/Madrid": "spain,barcelona",
    "Europe/Lisbon": "portugal,porto",
    "Europe/Rome": "milan,venice,florence",
    "Europe/Zurich": "geneva,bern",
    "Africa/Johannesburg": "cape town",
    "Asia/Dubai": "abu dhabi,uae",
    "Asia/Qatar": "doha",
    "Asia/Jerusalem": "tel aviv",
    "Asia/Karachi": "islamabad,lahore",
    "Asia/Kolkata": "delhi,new delhi,mumbai,bangalore,bengaluru,chennai,hyderabad,pune",
    "Asia/Shanghai": "china,beijing,shenzhen,guangzhou",
    "Asia/Ho_Chi_Minh": "hanoi,vietnam,ho chi minh city",
    "Asia/Makassar": "bali",
    "Asia/Seoul": "south korea,korea",
    "Asia/Tokyo": "osaka,kyoto",
    "Australia/Sydney": "canberra",
}


@dataclass(frozen=True)
class Zone:
    start: int
    end: int
    name: str


def take_zones(sheet: Sheet) -> list[Zone]:
    """In the question's order. Take them before times of day, since an offset looks like one."""
    zones = [
        Zone(*found.span(), f"UTC{found[1]}{int(found[2]):02}:{found[3] or '00'}")
        for found in sheet.take_all(r"\b(?:utc|gmt) ?([+-]) ?(\d\d?)(?::?([0-5]\d))?\b")
    ]
    words = list(re.finditer(r"[^\W\d][\w/]*", sheet.text))
    plain = [
        unicodedata.normalize("NFKD", word[0].lower()).encode("ascii", "ignore").decode() for word in words
    ]
    end = 0
    for index, word in enumerate(words):
        for last in range(min(index + 4, len(words)), index, -1) if word.start() >= end else ():
            if name := _names().get(spelled := " ".join(plain[index:last])):
                end = words[last - 1].end()
                if _OFFSETS.get(spelled):
                    sheet.notes.append(f"{sheet.text[word.start() : end]} is taken as {name}.")
                if not (zones and zones[-1].name == name and word.start() - zones[-1].end <= 2):
                    zones.append(Zone(word.start(), end, name))
                sheet.cut(word.start(), end)
                break
    return sorted(zones, key=lambda zone: zone.start)


@cache
def _names() -> dict[str, str]:
    def rows(file: str) -> list[list[str]]:
        lines = files("tzdata").joinpath("zoneinfo", file).read_text("utf-8").splitlines()
        return [line.split("\t") for line in lines if not line.startswith("#")]

    by_country: dict[str, list[str]] = {}
    for country, _, zone, *_ in rows("zone.tab"):
        by_country.setdefault(country, []).append(zone)
    names = {
        name.lower(): by_country[code][0]
        for code, name in rows("iso3166.tab")
        if len(by_country.get(code, ())) == 1
    }
    for zone in (zone for zones in by_country.values() for zone in zones):
        names[zone.lower()] = zone
        # Three-part names end in small towns, such as Center and Knox.
        if (zone.count("/") == 1 and not zone.startswith("Antarctica")) or "Buenos" in zone:
            names[zone.rpartition("/")[2].replace("_", " ").lower()] = zone
    for ambiguous in ("wake", "christmas", "easter", "reunion", "midway", "georgia", "jersey", "chatham"):
        names.pop(ambiguous, None)
    names |= {place: zone for zone, places in _PLACES.items() for place in places.split(",")}
    return names | {name: f"UTC{offset}" for name, offset in _OFFSETS.items()}
