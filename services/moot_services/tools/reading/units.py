"""Reads "5 km in miles" and "how many feet in a mile"."""

import re
from dataclasses import dataclass
from fractions import Fraction

from moot_services.tools.reading.numbers import NUMBER, take_decimals, value
from moot_services.tools.reading.sheet import CUT, Call, Reader, Sheet, compiled
from moot_services.tools.reading.unit_names import NOTES, PARTS, Unit, named

_WANTED = r"(?:\b(?:how many|number of|in|to|into|as)\b|=|->|→)\s*"
_WORD = re.compile(r"[^\s,;:?!()=]+")
_MONEY = r"\b(?:dollars?|euros?|yen|rupees?|pesos?|francs?|pence|usd|eur)\b"
_STEP = (
    r"\b(?:temperature change|change (?:of|in)|(?:up|down) by|(?:[cf]|celsius|fahrenheit) (?:up|change))\b"
)
"""A step of 10 °C is not the temperature of 10 °C."""
_HEIGHT = (
    r"(?<![\w.])(\d) ?(?:'|′|f(?:oo|ee)?t) ?(\d\d?(?:\.\d+)?)(?:\"|″|''|(?![.\d]| ?inch| ?in (?:in|to)))"
)
_DOUBTFUL = ({"calorie", "kilojoule"}, {"nanometer", "kilometer"}, {"nanometer", "mile"})
_LONGEST = 5


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    units: list[Unit]
    amount: str | None = None
    split: bool = False
    """It was given in two units, so the smaller one is worth converting to."""


def unit_at(text: str, start: int, amount: str | None = None, *, rates: bool = True) -> Mention | None:
    """The longest spelling of a unit that begins there."""
    words = zip(_WORD.finditer(text, start), range(_LONGEST), strict=False)
    ends = {word.start() + part.end() for word, _ in words for part in re.finditer(r"[\w°℃℉]+", word[0])}
    for end in sorted(ends, reverse=True):
        if not (units := named(text[start:end])) or text[end : end + 1] == "'":
            continue
        per = compiled(r"\s*/\s*| per | an? (?=hour|second|minute)").match(text, end) if rates else None
        if per and (below := unit_at(text, per.end(), rates=False)):
            pairs = [(top, bottom) for top in units for bottom in below.units if top.kind != bottom.kind]
            if pairs:
                quotients = [Unit(f"{a.name}/{b.name}", f"{a.kind}/{b.kind}") for a, b in pairs]
                return Mention(start, below.end, quotients, amount)
        return Mention(start, end, units, amount)
    return None


def _quantities(sheet: Sheet) -> list[Mention]:
    found: list[Mention] = []
    for number in compiled(rf"(?:\b(minus|negative) )?({NUMBER})[ -]?").finditer(sheet.text):
        amount = "-" * bool(number[1]) + value(number[2])
        mention = unit_at(sheet.text, number.end(), amount)
        inside = found and number.start() < found[-1].end
        # In "what is 5 in cm", "in" is no inch.
        if mention and not inside and not _is_preposition(sheet.text, mention):
            found.append(Mention(number.start(), mention.end, mention.units, amount))
    for mention in found:
        sheet.cut(mention.start, mention.end)
    return found


def _is_preposition(text: str, mention: Mention) -> bool:
    follows = compiled(r"\s*(?:$|[,.?=→-]|(?:in|to|into|as|is)\b)").match(text, mention.end)
    return text[mention.start : mention.end].lower() == "in" and not follows


def _after(sheet: Sheet, lead: str, amount: str | None = None) -> list[Mention]:
    mentions = (unit_at(sheet.text, found.end(), amount) for found in compiled(lead).finditer(sheet.text))
    return [mention for mention in mentions if mention and not _is_preposition(sheet.text, mention)]


def _source(sheet: Sheet) -> Mention | None:
    quantities = _quantities(sheet)
    if len(quantities) == 2:
        big, small = quantities
        size = PARTS.get((big.units[0].name, small.units[0].name))
        if (
            not size
            or sheet.text[big.end : small.start].strip(" ,") not in ("", "and")
            or "-" in str(big.amount)
        ):
            return None
        total = str(Fraction(str(big.amount)) * size + Fraction(str(small.amount)))
        return Mention(big.start, small.end, small.units[:1], total, split=True)
    if quantities:
        return quantities[0] if len(quantities) == 1 else None
    if (number := sheet.has(NUMBER)) and (origin := _after(sheet, r"\bfrom ", value(number[0]))):
        sheet.cut(*number.span())
    else:
        sheet.bare = True
        origin = _after(sheet, r"\b(?:an?|per) (?:single |full |whole )?", "1")
    if not origin:
        return None
    sheet.cut(origin[0].start, origin[0].end)
    return origin[0]


def _from_and_to(sheet: Sheet, source: Mention) -> tuple[Unit, Unit] | None:
    """The source's unit and the one that is wanted, if just one mention is of the same kind."""
    wanted = _after(sheet, _WANTED) or _after(sheet, r"\bthe (?=\S+ (?:equivalent|value)\b)")
    wanted += _after(sheet, rf"^(?=[a-z ]+ (?:in|for) {CUT})|{CUT} (?=[a-z/]+\W*$)") * (not sheet.bare)
    if {unit.kind for unit in source.units}.isdisjoint(u.kind for mention in wanted for u in mention.units):
        # "My scale only shows ounces. How much is that?"
        sheet.guessed = True
        wanted = _after(sheet, r" (?=[a-z]{4})") if sheet.has(r"\b(?:how much|what)(?: is|'s) that\b") else []
    pairs = [
        (mention, origin, target)
        for mention in wanted
        for origin in source.units
        for target in mention.units
        if origin.kind == target.kind
        and (origin != target or source.split)
        and sheet.text[mention.start] != CUT
    ]
    if len({mention.start for mention, _, _ in pairs}) != 1:
        return None
    mention, origin, target = pairs[0]
    sheet.cut(mention.start, mention.end)
    return origin, target


def _conversion(sheet: Sheet) -> Call | None:
    sheet.text = compiled(_HEIGHT).sub(r"\1 feet \2 inches", sheet.text)
    rounding = take_decimals(sheet)
    nearest = sheet.take(r"\b(?:round(?:ed)? )?(?:to )?(?:the )?nearest (?:whole )?([a-z]+)")
    if sheet.has(rf"\bhow long\b.*\btakes?\b|{_STEP}"):
        return None
    sheet.text = compiled(rf"^(\D+ to \D+?)[:,] ({NUMBER})\W*$").sub(r"\2 \1", sheet.text)
    if not (source := _source(sheet)) or not (units := _from_and_to(sheet, source)):
        return None
    origin, target = units
    if nearest and target not in named(nearest[1]):
        return None
    rounding |= {"decimals": 0} if nearest else {}
    arguments = {"value": source.amount, "from_unit": origin.name, "to_unit": target.name, **rounding}
    for other in _after(sheet, r"\b(?:and|or) |, "):
        if (target.name, other.units[0].name) in PARTS:
            arguments["remainder_unit"] = other.units[0].name
            sheet.cut(other.start, other.end)
        elif other.units[0].kind == target.kind:
            return None
    sheet.notes += dict.fromkeys(NOTES[unit.name] for unit in (origin, target) if unit.name in NOTES)
    # Beside kilojoules a calorie is likely that of food, and beside kilometres "nm" the nautical mile.
    sheet.guessed |= {origin.name, target.name} in _DOUBTFUL
    # "I'm in the UK": a US measure would be the wrong one.
    if "US" in " ".join(sheet.notes) and sheet.has(r"\b(?:uk|british|britain|imperial|metric|england)\b"):
        return None
    return Call("convert_units", arguments)


def _unlisted(sheet: Sheet) -> Call | None:
    """One of the two units is not in the table, which is no reason for pint not to know it."""
    found = sheet.take(
        rf"\bconvert (?P<value>{NUMBER}) (?P<from_unit>[a-z]+) (?:to|into) (?P<to_unit>[a-z]+)\b"
    )
    if not found or sheet.text[found.end() :].strip(" .?!") not in ("", "please"):
        return None
    units = {side: named(found[side]) for side in ("from_unit", "to_unit")}
    if sum(map(bool, units.values())) != 1 or compiled(_MONEY).search(found[0]):
        return None
    sheet.guessed = True
    names = {side: known[0].name if known else found[side] for side, known in units.items()}
    return Call("convert_units", {"value": value(found["value"]), **names})


READERS = (
    Reader(r"\bconvert\b", _unlisted),
    Reader(
        _WANTED + r"\S|\b(?:equivalent|that)\b|^[\d.]+ ?[a-z/]+ [a-z/]+\W*$",
        _conversion,
        "convert converted converting conversion change turn express expressed put translate from make "
        "makes up "
        "go goes fit number long far tall high heavy fast big hot cold warm weigh weighs weight "
        "height length "
        "distance speed temperature area volume about roughly approximately same degrees per single "
        "full whole "
        "total unit units am measured swap switch say works",
    ),
)
