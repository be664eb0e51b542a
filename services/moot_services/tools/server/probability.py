"""Exact probabilities, by counting."""

import math
import operator
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from typing import Annotated, Literal

from pydantic import Field

from moot_services.tools.server.values import Decimals, Number, Outcome, counted, figure, written

Comparison = Literal["exactly", "at_least", "at_most", "more_than", "fewer_than"]
Count = Annotated[int, Field(ge=0, le=1000)]
Many = Annotated[int, Field(ge=0, le=100_000)]

_HOLDS = {
    "exactly": operator.eq,
    "at_least": operator.ge,
    "at_most": operator.le,
    "more_than": operator.gt,
    "fewer_than": operator.lt,
}


def binomial_probability(
    trials: Count,
    successes: Count,
    chance: Number,
    comparison: Comparison = "exactly",
    decimals: Decimals = None,
) -> Outcome:
    """Find the probability of some number of successes in repeated trials, such as heads in coin flips."""
    if not 0 <= chance <= 1 or chance.denominator > 10**12:
        raise ValueError("The chance of one success is between 0 and 1, with up to 12 decimal places")
    hit, miss = chance.numerator, chance.denominator - chance.numerator
    ways = (math.comb(trials, k) * hit**k * miss ** (trials - k) for k in range(trials + 1))
    event = f"{successes} of {counted(trials, 'trials')} succeeding, each with chance {written(chance)}"
    return _outcome(f"{comparison} {event}", _share(ways, comparison, successes), decimals)


def dice_probability(
    dice: Annotated[int, Field(ge=1, le=100)],
    total: Many,
    sides: Annotated[int, Field(ge=2, le=100)] = 6,
    comparison: Comparison = "exactly",
    decimals: Decimals = None,
) -> Outcome:
    """Find the probability that rolled dice add up to a total."""
    ways = [1]
    for _ in range(dice):
        below = [0] * (sides + 1) + list(accumulate(ways + [0] * sides))
        ways = [high - low for high, low in zip(below[sides:-1], below, strict=False)]
    event = f"a total of {comparison} {total} on {dice} {'die' if dice == 1 else 'dice'} with {sides} sides"
    return _outcome(event, _share(ways, comparison, total), decimals)


def draw_probability(
    population: Many,
    marked: Many,
    draws: Count,
    successes: Count,
    comparison: Comparison = "exactly",
    decimals: Decimals = None,
) -> Outcome:
    """Find the probability of drawing some cards or balls of a kind, without replacement (hypergeometric)."""
    if max(marked, draws) > population:
        raise ValueError("Neither the marked items nor the draws can outnumber the population")
    ways = (math.comb(marked, k) * math.comb(population - marked, draws - k) for k in range(draws + 1))
    event = f"{comparison} {successes} of {marked} items being among {draws} drawn from {population}"
    return _outcome(f"{event} without replacement", _share(ways, comparison, successes), decimals)


def shared_birthday_probability(people: Count, decimals: Decimals = None) -> Outcome:
    """Find the probability that at least two people in a group share a birthday."""
    event = f"a shared birthday among {people} people, with 365 equally likely days"
    return _outcome(event, 1 - Fraction(math.perm(365, people), 365**people), decimals)


def _share(ways: Iterable[int], comparison: Comparison, bound: int) -> Fraction:
    counts = list(ways)
    return Fraction(sum(n for value, n in enumerate(counts) if _HOLDS[comparison](value, bound)), sum(counts))


def _outcome(event: str, chance: Fraction, decimals: int | None) -> Outcome:
    reading = f"The probability of {event.replace('_', ' ')}"
    text, remark = figure(chance, decimals)
    percent = f"{figure(100 * chance)[0]}%"
    if chance.denominator > 10**15 or decimals is not None:
        return Outcome(reading + remark, f"{text} ({percent})")
    return Outcome(reading, f"{chance} ({'about ' * bool(remark)}{text}, or {percent})")
