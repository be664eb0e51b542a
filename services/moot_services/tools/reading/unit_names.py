"""Everyday spellings of units, each with pint's name for it. Reading must not wait for pint to load."""

from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Unit:
    name: str
    kind: str


# pint's name, then other spellings. The name itself, with spaces for underscores, is one too.
_TABLE = {
    "length": "meter m|kilometer km k kilo|centimeter cm|millimeter mm|micrometer µm μm um micron|"
    "nanometer nm|"
    "decimeter dm|mile mi|yard yd|foot feet ft|inch in|nautical_mile nmi|light_year lightyear ly|parsec|"
    "astronomical_unit au|furlong|fathom|angstrom|league|chain",
    "mass": "gram g gramme|kilogram kg kilo kilogramme|milligram mg|microgram µg μg mcg|pound lb|"
    "ounce oz|stone st|"
    "metric_ton tonne metric_tonne|ton short_ton us_ton|long_ton imperial_ton uk_ton|carat|troy_ounce|grain",
    "temperature": "degC c celsius centigrade celcius ℃|degF f fahrenheit farenheit ℉|kelvin k|degR rankine",
    "volume": "liter l|milliliter ml|centiliter cl|deciliter dl|cm^3 cc|gallon gal|quart qt|pint pt|cup|"
    "fluid_ounce fl_oz floz fl._oz ounce oz|tablespoon tbsp|teaspoon tsp|"
    "oil_barrel barrel_of_oil barrels_of_oil",
    "area": "acre|hectare ha|foot^2 sqft",
    "time": "second sec s|minute min|hour hr h|day|week wk|fortnight|millisecond ms|microsecond µs μs|"
    "nanosecond ns|common_year year yr|leap_year",
    "calendar": "month|year yr|decayear decade|century centuries|millennium millennia",
    "length/time": "mile/hour mph|kilometer/hour kph kmh kmph|knot kt|foot/second fps",
    "data": "bit|byte|kilobyte kb|megabyte mb meg|gigabyte gb gig|terabyte tb|petabyte pb|kibibyte kib|"
    "mebibyte mib|"
    "gibibyte gib|tebibyte tib|kilobit kbit Kb|megabit mbit Mb|gigabit gbit Gb|terabit tbit Tb",
    "data/time": "bit/second bps|kilobit/second kbps|megabit/second mbps|gigabit/second gbps|"
    "megabyte/second MBps",
    "energy": "joule j|kilojoule kj|megajoule MJ|calorie cal|kilocalorie kcal food_calorie Calorie Cal|"
    "watt_hour wh|"
    "kilowatt_hour kwh|megawatt_hour MWh|Btu btu|electron_volt ev electronvolt|therm|foot_pound ft_lb|"
    "newton*meter newton_meter Nm",
    "power": "watt w|kilowatt kw|megawatt MW|gigawatt gw|milliwatt mW|horsepower hp|metric_horsepower",
    "pressure": "pascal pa|kilopascal kpa|hectopascal hpa|megapascal mpa|bar|millibar mbar|"
    "atmosphere atm|torr|"
    "psi pounds_per_square_inch|mmHg mmhg mm_hg millimeters_of_mercury|inHg inhg inches_of_mercury",
    "force": "newton n|kilonewton kn|force_pound lbf pound_force pounds_force pounds_of_force|dyne",
    "angle": "degree deg °|radian rad|arcminute|arcsecond|revolution",
    "frequency": "hertz hz|kilohertz khz|megahertz mhz|gigahertz ghz",
    "length/volume": "mpg|liter_per_100_km l/100km l/100_km liters_per_100_km liters_per_100_kilometers "
    "liters_per_100km l_per_100_km",
    "current": "ampere amp|milliampere milliamp mA",
    "voltage": "volt v|millivolt mV|kilovolt kv",
}
_BRITISH = ("gallon", "quart", "pint", "fluid_ounce", "cup")

NOTES = {
    **dict.fromkeys((*_BRITISH, "tablespoon", "teaspoon", "mpg"), "US measures are assumed."),
    **dict.fromkeys(
        ("kilobyte", "megabyte", "gigabyte", "terabyte", "petabyte"),
        "Prefixes are decimal: a kilobyte is 1000 bytes. For steps of 1024, ask in KiB, MiB or GiB.",
    ),
    "ton": "A ton is taken as the US short ton of 2000 pounds.",
    "calorie": "This is the small calorie; a food Calorie is a kilocalorie.",
    "common_year": "A year is taken as 365 days.",
    "horsepower": "Horsepower is mechanical, not metric.",
}
PARTS = {
    ("foot", "inch"): 12,
    ("pound", "ounce"): 16,
    ("stone", "pound"): 14,
    ("day", "hour"): 24,
    ("week", "day"): 7,
    ("hour", "minute"): 60,
    ("minute", "second"): 60,
}


def named(spelling: str) -> list[Unit]:
    """Every unit that the spelling can mean. Case matters only where it tells two units apart."""
    spelling = spelling.replace("-", " ").replace("metre", "meter").replace("litre", "liter")
    for cased in (spelling, spelling.lower().replace("metre", "meter").replace("litre", "liter")):
        singulars = [cased.removesuffix("s"), cased.removesuffix("es")] if len(cased) > 2 else []
        if units := next(filter(None, map(_spellings().get, [cased, *singulars])), None):
            return units
    return []


@cache
def _spellings() -> dict[str, list[Unit]]:
    table: dict[str, list[Unit]] = {}
    for kind, units in _TABLE.items():
        for name, *others in map(str.split, units.split("|")):
            for spelling in (name, *others):
                table.setdefault(spelling.replace("_", " "), []).append(Unit(name, kind))
    for spelling, meanings in list(table.items()):
        for unit in meanings:
            for longer, meant in _derived(spelling, unit):
                table.setdefault(longer, []).append(meant)
    return table


def _derived(spelling: str, unit: Unit) -> list[tuple[str, Unit]]:
    if unit.kind == "temperature":
        return [
            (lead + spelling, unit) for lead in ("°", "° ", "º", "deg ", "degree ", "degrees ", "degrees in ")
        ]
    if unit.kind == "length":
        area, volume = Unit(f"{unit.name}^2", "area"), Unit(f"{unit.name}^3", "volume")
        return [
            (form.format(spelling), area) for form in ("square {}", "sq {}", "sq. {}", "{}²", "{}^2", "{}2")
        ] + [(form.format(spelling), volume) for form in ("cubic {}", "cu {}", "{}³", "{}^3", "{}3")]
    if unit.name in _BRITISH:
        british = Unit(f"imperial_{unit.name}", unit.kind)
        return [(f"{lead} {spelling}", british) for lead in ("imperial", "uk", "british")] + [
            (f"{lead} {spelling}", unit) for lead in ("us", "u.s.", "american", "us liquid")
        ]
    return []
