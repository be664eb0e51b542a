"""Tells 5 km from 5 miles."""

from functools import cache
from typing import Any


def conflict(given: str, expected: str) -> bool:
    """Whether both are units of one dimension and of different sizes. Any other word is only a label."""
    if not given or not expected or given.lower().rstrip("s") == expected.lower().rstrip("s"):
        return False
    registry = _registry()
    names = [registry.parse_unit_name(word)[:1] for word in (given, expected)]
    if not all(names):
        return False
    ours, theirs = (registry.Unit(prefix + unit) for ((prefix, unit, _),) in names)
    return bool(ours != theirs and ours.dimensionality and ours.dimensionality == theirs.dimensionality)


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
