"""A set-up after its arithmetic has been done."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

Calculate = Callable[[str], Awaitable[Fraction | None]]

_PLACES = 6


@dataclass(frozen=True)
class Working:
    steps: tuple[str, ...]
    answer: Fraction


def written(value: Fraction) -> str:
    """A decimal, rounded only where it would run on."""
    if value.denominator == 1:
        return str(value.numerator)
    places = _PLACES + max(0, len(str(value.denominator)) - len(str(abs(value.numerator))))
    return format(Decimal(round(value * 10**places)).scaleb(-places).normalize(), "f")
