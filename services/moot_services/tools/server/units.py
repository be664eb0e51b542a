"""Unit conversion, on pint."""

import re
import threading
from decimal import Decimal
from functools import cache
from typing import Any

from moot_services.tools.server.values import (
    Decimals,
    Number,
    Outcome,
    Short,
    decimal,
    figure,
    rounded,
    written,
)

# pint evaluates whatever arithmetic it is given, so `m**9**9**9` must never reach it.
_FACTOR = r"(?:°|[^\W\d⁰¹²³⁴-⁹])[^\W⁰¹²³⁴-⁹]*(?:(?:\^|\*\*)-?[1-9]|[²³])?"
_UNIT = re.compile(rf"{_FACTOR}(?:(?: ?[*/] ?| ){_FACTOR}){{0,5}}")
_NAMES = {
    "degree_Celsius": "°C",
    "degree_Fahrenheit": "°F",
    "degree_Rankine": "°R",
    "common_year": "year",
    "decayear": "decade",
    "pound_force_per_square_inch": "psi",
    "standard_atmosphere": "atmosphere",
    "ton": "US_ton",
    **{name: f"US_{name}" for name in ("gallon", "quart", "pint", "cup", "fluid_ounce")},
}
_PLURALS = {"foot": "feet", "inch": "inches", "century": "centuries", "millennium": "millennia"}
_lock = threading.Lock()


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(non_int_type=Decimal)
    registry.define("liter_per_100_km = liter / hectokilometer")
    registry.define("mile_per_US_gallon = mile / gallon = mpg")
    # pint bases these, and so the acre and the furlong, on the US survey foot, which is retired.
    lines = ["@context international", "rod = 16.5 * foot", "fathom = 6 * foot", "league = 3 * mile"]
    registry.enable_contexts(pint.Context.from_lines(lines, non_int_type=Decimal))
    return registry


def convert_units(
    value: Number,
    from_unit: Short,
    to_unit: Short,
    remainder_unit: Short | None = None,
    decimals: Decimals = None,
) -> Outcome:
    """Convert a measurement from one unit to another: length, weight, temperature, volume, speed and more.

    Units are pint's, such as `km`, `degF`, `mile/hour` or `m^2`. With `remainder_unit` the result is
    split, as in feet and inches.
    """
    with _lock:  # A registry defines prefixed units as it meets them, and is not thread-safe.
        source, target = _unit(from_unit), _unit(to_unit)
        amount = _convert(decimal(value), source, target)
        reading = f"{written(value)} {_name(source, written(value))} in {_name(target)}"
        if remainder_unit is None:
            text, remark = figure(amount, decimals)
            return Outcome(reading + remark, f"{text} {_name(target, text)}")
        small = _unit(remainder_unit)
        size = rounded(_convert(Decimal(1), target, small), 15)
        total, remark = figure(abs(amount) * size, 2 if decimals is None else decimals)
        whole, rest = (figure(part)[0] for part in divmod(Decimal(total), size))
        result = f"{'-' * (amount < 0)}{whole} {_name(target, whole)} {rest} {_name(small, rest)}"
        return Outcome(f"{reading} and {_name(small)}{remark}", result)


def _unit(text: str) -> Any:
    from pint import PintError

    if not _UNIT.fullmatch(text):
        raise ValueError(f"{text!r} is not a unit: use up to 6 names joined by * or /, with powers up to 9")
    try:
        return _registry().parse_units(text)
    except PintError, AssertionError, TypeError, KeyError:
        raise ValueError(f"Unknown unit {text!r}") from None


def _convert(amount: Decimal, source: Any, target: Any) -> Decimal:
    from pint import PintError

    quantity = _registry().Quantity(amount, source)
    try:
        if "liter_per_100_km" in (str(source), str(target)) and not quantity.is_compatible_with(target):
            quantity = 1 / quantity
        converted = Decimal(quantity.to(target).magnitude)
    except PintError, TypeError:
        raise ValueError(f"Cannot convert {_name(source)} to {_name(target)}") from None
    # Scales with an offset leave noise around zero, where significant figures cannot hide it.
    return rounded(converted, 15) if str(source).startswith("degree_") else converted


def _name(unit: Any, amount: str = "") -> str:
    powers = dict(_registry().Quantity(1, unit).unit_items())
    above, below = (
        [
            {1: "{}", 2: "square {}", 3: "cubic {}"}.get(size, f"{{}}^{size}").format(_NAMES.get(name, name))
            for name, power in powers.items()
            if (size := int(power) * sign) > 0
        ]
        for sign in (1, -1)
    )
    top, per, bottom = " per ".join([" ".join(above) or "1", *below]).replace("_", " ").partition(" per ")
    *first, last = top.split()
    if amount != "1" and not re.search(r"[\d°A-Z]|(s|z|psi|bar|power|kelvin|stone)$", last):
        last = _PLURALS.get(last, last + "s")
    return " ".join([*first, last]) + per + bottom
