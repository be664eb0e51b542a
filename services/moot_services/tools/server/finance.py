"""Interest and loans in decimal arithmetic. Money is rounded once, at the end, half up."""

from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from moot_services.tools.server.values import Number, Outcome, counted, decimal, labelled, rounded, written

Compounding = Literal[
    "yearly", "half-yearly", "quarterly", "monthly", "weekly", "daily", "continuously", "simple"
]
Percent = Annotated[Number, Field(description="Yearly rate in percent: 5 for 5%")]

_PERIODS = {"yearly": 1, "half-yearly": 2, "quarterly": 4, "monthly": 12, "weekly": 52, "daily": 365}


def future_value(
    principal: Number,
    rate: Percent,
    years: Number,
    compounding: Compounding = "yearly",
    deposit: Annotated[Number | None, Field(description="Added at the end of each period")] = None,
    want: Literal["balance", "interest", "both"] = "balance",
) -> Outcome:
    """Find what savings or an investment grow to with compound or simple interest, or the interest earned."""
    growth = _growth(rate, years, compounding)
    paid, balance, added = decimal(principal), decimal(principal) * growth, ""
    if deposit:
        if compounding not in _PERIODS or (years * _PERIODS[compounding]).denominator != 1:
            raise ValueError("Deposits need a whole number of compounding periods")
        count = decimal(years * _PERIODS[compounding])
        paid += decimal(deposit) * count
        balance += decimal(deposit) * (
            (growth - 1) / decimal(rate / 100 / _PERIODS[compounding]) if rate else count
        )
        added = f", with {written(deposit)} added at the end of each period"
    results = {"balance": _money(balance), "interest": _money(balance - paid)}
    names, result = labelled(pair for pair in results.items() if want in (pair[0], "both"))
    return Outcome(f"The {names} from {written(principal)} {_terms(rate, years, compounding)}{added}", result)


def present_value(
    amount: Number, rate: Percent, years: Number, compounding: Compounding = "yearly"
) -> Outcome:
    """Find what a future sum of money is worth today."""
    reading = f"The present value of {written(amount)} {_terms(rate, years, compounding)}"
    return Outcome(reading, _money(decimal(amount) / _growth(rate, years, compounding)))


def loan_payment(
    principal: Number,
    rate: Percent,
    years: Number,
    want: Annotated[
        tuple[Literal["monthly_payment", "total_interest", "total_paid"], ...],
        Field(min_length=1, max_length=3),
    ] = ("monthly_payment",),
) -> Outcome:
    """Find the monthly payment on a loan or mortgage, or its total interest or cost."""
    if (12 * years).denominator != 1 or not years:
        raise ValueError("A loan runs for a whole number of months, at least one")
    growth, months, owed = _growth(rate, years, "monthly"), int(12 * years), decimal(principal)
    payment = owed * decimal(rate / 1200) * growth / (growth - 1) if rate else owed / months
    amounts = {
        "monthly_payment": payment,
        "total_paid": payment * months,
        "total_interest": payment * months - owed,
    }
    names, result = labelled((name, _money(amounts[name])) for name in want)
    terms = f"{written(principal)} at {written(rate)}% a year over {counted(months, 'months')}"
    return Outcome(f"The {names} on a loan of {terms}", result)


def growth_rate(start: Number, end: Number, years: Number) -> Outcome:
    """Find the compound annual growth rate (CAGR) from a starting to a final value."""
    if min(start, end, years) <= 0:
        raise ValueError("The values and the years must be positive")
    percent = rounded((decimal(end / start) ** decimal(1 / years) - 1) * 100, 4)
    span = f"from {written(start)} to {written(end)} in {counted(written(years), 'years')}"
    return Outcome(f"The compound annual growth rate {span} (rounded)", f"{percent}%")


def effective_rate(rate: Percent, compounding: Compounding) -> Outcome:
    """Find the effective annual rate (APY, AER) of a nominal interest rate."""
    percent = rounded((_growth(rate, Fraction(1), compounding) - 1) * 100, 4)
    return Outcome(
        f"The effective annual rate of {written(rate)}% compounded {compounding} (rounded)", f"{percent}%"
    )


def net_present_value(
    rate: Percent, cash_flows: Annotated[list[Number], Field(min_length=1, max_length=1000)]
) -> Outcome:
    """Find the net present value (NPV) of yearly cash flows, of which the first is today's."""
    flows = (decimal(flow) / _growth(rate, Fraction(year), "yearly") for year, flow in enumerate(cash_flows))
    listed = ", ".join(map(written, cash_flows))
    reading = f"The net present value at {written(rate)}% of {listed}, the first of them today"
    return Outcome(reading, _money(sum(flows, Decimal())))


def _growth(rate: Fraction, years: Fraction, compounding: Compounding) -> Decimal:
    if not (-100 < rate <= 10_000 and 0 <= years <= 1000):
        raise ValueError("The rate must be above -100% and at most 10,000%, and the years from 0 to 1,000")
    if compounding == "simple":
        return decimal(1 + rate * years / 100)
    if compounding == "continuously":
        return decimal(rate * years / 100).exp()
    return decimal(1 + rate / 100 / _PERIODS[compounding]) ** decimal(years * _PERIODS[compounding])


def _terms(rate: Fraction, years: Fraction, compounding: Compounding) -> str:
    how = "simple interest" if compounding == "simple" else f"compounded {compounding}"
    return f"at {written(rate)}% a year, {how}, over {counted(written(years), 'years')}"


def _money(amount: Decimal) -> str:
    return f"{rounded(amount, 2):f}"
