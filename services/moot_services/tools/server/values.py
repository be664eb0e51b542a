"""What the tools take and return. The bounds on these types are what keeps each tool quick."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Annotated, Any

from pydantic import Field, PlainValidator, WithJsonSchema

_NUMBER = re.compile(r"[-+]?(\d{1,30}/0*[1-9]\d{0,29}|(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][-+]?\d{1,2})?)")


def _number(given: Any) -> Fraction:
    if not _NUMBER.fullmatch(str(given)):
        raise ValueError("must be a number such as 12.5, 1/3 or 2e6, of up to 30 digits and below 1e100")
    return Fraction(str(given))


Number = Annotated[Fraction, PlainValidator(_number), WithJsonSchema({"type": ["number", "string"]})]
"""A string keeps every digit, and may be a fraction."""
Decimals = Annotated[int | None, Field(ge=0, le=15, description="Decimal places to round to")]
Text = Annotated[str, Field(max_length=200_000)]
Short = Annotated[str, Field(min_length=1, max_length=100)]


@dataclass(frozen=True)
class Outcome:
    reading: str
    """What was computed, in Markdown, worded to stand before an equals sign."""
    result: str
    notes: tuple[str, ...] = ()
    """Conventions that the result depends on."""


def decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / Decimal(value.denominator)


def rounded(value: Decimal, places: int) -> Decimal:
    if value.adjusted() > 20:
        raise ValueError("The result is too large to give to a fixed number of decimal places")
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, Context(prec=50)) + 0


def figure(value: Fraction | Decimal, decimals: int | None = None) -> tuple[str, str]:
    """The number as text, and a remark for the reading if that text is rounded."""
    # The last few of Decimal's 28 digits are noise: 212 °F would be 100.0000000000000000000000001 °C.
    true = Context(prec=23).normalize(decimal(value) if isinstance(value, Fraction) else value)
    if decimals is not None:
        shown = rounded(true, decimals)
    elif len(true.as_tuple().digits) <= max(12, true.adjusted() + 1):
        shown = true
    else:
        shown = Context(prec=min(max(7, true.adjusted() + 3), 20)).normalize(true)
    text = f"{shown + 0:f}" if -10 < shown.adjusted() < 21 or not shown else f"{shown:e}"
    return text, "" if shown == true else " (rounded)"


def written(value: Fraction) -> str:
    """An input, for a reading: never rounded."""
    text, remark = figure(value)
    return str(value) if remark else text


def counted(count: int | str, noun: str) -> str:
    """`noun` is a plural in -s."""
    return f"{count} {noun.removesuffix('s') if str(count) == '1' else noun}".replace("_", " ")


def labelled(results: Iterable[tuple[str, str]]) -> tuple[str, str]:
    """The names of several results, and the results, which need their names only if there are several."""
    pairs = [(name.replace("_", " "), result) for name, result in results]
    if len(pairs) == 1:
        return pairs[0]
    return ", ".join(name for name, _ in pairs), "; ".join(f"{name}: {result}" for name, result in pairs)
