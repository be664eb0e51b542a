"""Tells the planner whether a built-in tool answers a question."""

from collections.abc import Sequence

from moot_contracts.values import Turn
from moot_runtime.node import Claim
from moot_services.tools.reading.question import read


def claim(question: str, earlier: Sequence[Turn]) -> Claim | None:
    readings = read(question)
    if not readings:
        return None
    return "exact" if readings[0].exact else "partial"
