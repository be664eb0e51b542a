"""95% intervals that stay honest for small samples and for rates near 0 or 1."""

from math import sqrt
from statistics import NormalDist

from moot_contracts.values import Value

Z = NormalDist().inv_cdf(0.975)


class Estimate(Value):
    value: float
    low: float
    high: float


def proportion(right: int, rows: int) -> Estimate:
    """Wilson's score interval."""
    centre = (right + Z**2 / 2) / (rows + Z**2)
    margin = Z * sqrt(right * (rows - right) / rows + Z**2 / 4) / (rows + Z**2)
    return _estimate(right / rows, centre, margin, floor=0)


def paired_difference(wins: int, losses: int, rows: int) -> Estimate:
    """Bonett and Price's adjusted Wald interval, from the rows on which just one side is right."""
    won, lost = (wins + 1) / (rows + 2), (losses + 1) / (rows + 2)
    margin = Z * sqrt((won + lost - (won - lost) ** 2) / (rows + 2))
    return _estimate((wins - losses) / rows, won - lost, margin, floor=-1)


def _estimate(value: float, centre: float, margin: float, floor: float) -> Estimate:
    low, high = min(centre - margin, value), max(centre + margin, value)
    return Estimate(value=value, low=max(low, floor), high=min(high, 1))
