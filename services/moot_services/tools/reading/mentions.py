"""Every value that a question mentions, for a model to point at."""

from dataclasses import dataclass
from fractions import Fraction

from moot_services.tools.reading.moments import take_clocks, take_dates, with_years
from moot_services.tools.reading.networks import ADDRESS
from moot_services.tools.reading.numbers import NUMBER, in_digits, value
from moot_services.tools.reading.quoting import sheets
from moot_services.tools.reading.zones import take_zones


@dataclass(frozen=True)
class Mentions:
    question: str
    wording: str
    """What is left of the question without the values."""
    quotes: list[str]
    addresses: list[str]
    zones: list[str]
    dates: list[str]
    clocks: list[str]
    numbers: list[int | float]
    notes: list[str]
    volatile: bool

    @property
    def has_values(self) -> bool:
        return any((self.quotes, self.addresses, self.dates, self.clocks, self.numbers))


def mentions(question: str) -> Mentions:
    sheet = next(sheets(question))
    sheet.take_all(r"\d{31,}")
    sheet.text = in_digits(sheet.text)
    addresses = [found[0] for found in sheet.take_all(rf"{ADDRESS}(?:/\d+)?")]
    zones = [zone.name for zone in take_zones(sheet)]
    sheet.take_all(r"\bnow\b")
    dates = [date.iso for date in with_years(sheet, take_dates(sheet))]
    clocks = [clock for _, clock in take_clocks(sheet)]
    exact = [Fraction(value(found[0])) for found in sheet.take_all(NUMBER)]
    numbers = [int(number) if number.denominator == 1 else float(number) for number in exact]
    return Mentions(
        question,
        sheet.text,
        list(sheet.quotes),
        addresses,
        zones,
        dates,
        clocks,
        numbers,
        sheet.notes,
        sheet.volatile,
    )
