"""Statistics of a list of numbers."""

import statistics
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Literal

from pydantic import Field

from moot_services.tools.server.values import Decimals, Number, Outcome, figure, labelled, rounded, written
from moot_services.tools.server.values import decimal as to_decimal

Numbers = Annotated[list[Number], Field(min_length=1, max_length=10_000)]
Measure = Literal[
    "mean",
    "median",
    "mode",
    "range",
    "minimum",
    "maximum",
    "sum",
    "sample_standard_deviation",
    "population_standard_deviation",
    "sample_variance",
    "population_variance",
    "geometric_mean",
    "harmonic_mean",
    "interquartile_range",
]

_INTERPOLATED = "Percentiles are interpolated between ranks, as by Excel's PERCENTILE.INC and NumPy."


def _geometric_mean(numbers: list[Decimal]) -> Decimal:
    if min(numbers) <= 0:
        raise ValueError("A geometric mean needs positive numbers")
    return statistics.mean(number.ln() for number in numbers).exp()


def _percentile(numbers: list[Decimal], percent: Decimal | int) -> Decimal:
    ranked = sorted(numbers)
    index, part = divmod(Decimal(percent) * (len(ranked) - 1) / 100, 1)
    low = ranked[int(index)]
    return low + part * (ranked[int(index) + 1] - low) if part else low


# Decimals, since a sum of thousands of fractions with unlike denominators takes minutes.
_MEASURES: dict[str, Callable[[list[Decimal]], Decimal]] = {
    "mean": statistics.mean,
    "median": statistics.median,
    "range": lambda numbers: max(numbers) - min(numbers),
    "minimum": min,
    "maximum": max,
    "sum": lambda numbers: sum(numbers, Decimal()),
    "sample_standard_deviation": statistics.stdev,
    "population_standard_deviation": statistics.pstdev,
    "sample_variance": statistics.variance,
    "population_variance": statistics.pvariance,
    "geometric_mean": _geometric_mean,
    "harmonic_mean": lambda numbers: Decimal(statistics.harmonic_mean(numbers)),
    "interquartile_range": lambda numbers: _percentile(numbers, 75) - _percentile(numbers, 25),
}


def describe_numbers(
    numbers: Numbers,
    measures: Annotated[list[Measure], Field(min_length=1, max_length=14)],
    decimals: Decimals = None,
) -> Outcome:
    """Compute statistics of a list of numbers: mean or average, median, mode, range, standard deviation."""
    values = [to_decimal(number) for number in numbers]
    results = {
        measure: (_modes(numbers), "") if measure == "mode" else figure(_MEASURES[measure](values), decimals)
        for measure in dict.fromkeys(measures)
    }
    names, result = labelled((measure, text) for measure, (text, _) in results.items())
    remark = max(remark for _, remark in results.values())
    notes = (_INTERPOLATED,) if "interquartile_range" in measures else ()
    return Outcome(f"The {names} of {_listed(numbers)}{remark}", result, notes)


def percentile(numbers: Numbers, percent: Number, decimals: Decimals = None) -> Outcome:
    """Find a percentile or quartile of a list of numbers."""
    if not 0 <= percent <= 100:
        raise ValueError("A percentile is between 0 and 100")
    value = _percentile([to_decimal(number) for number in numbers], rounded(to_decimal(percent), 15))
    text, remark = figure(value, decimals)
    return Outcome(f"Percentile {written(percent)} of {_listed(numbers)}{remark}", text, (_INTERPOLATED,))


def _modes(numbers: list[Fraction]) -> str:
    modes = statistics.multimode(numbers)
    return "none (no value repeats)" if len(modes) == len(numbers) > 1 else ", ".join(map(written, modes))


def _listed(numbers: list[Fraction]) -> str:
    return ", ".join(map(written, numbers)) if len(numbers) <= 30 else f"the {len(numbers)} numbers"
