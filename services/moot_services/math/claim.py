"""Tells the planner, with no model and no SymPy, whether a question is for this branch."""

from collections.abc import Sequence

from moot_contracts.values import Turn
from moot_runtime.node import Claim
from moot_services.math.reading.asides import read_among_asides
from moot_services.math.reading.problem import read
from moot_services.math.word_problems.spot import is_word_problem


def claim(question: str, earlier: Sequence[Turn]) -> Claim | None:
    if read(question, earlier):
        return "exact"
    if read_among_asides(question, earlier):
        return "partial"
    return "likely" if is_word_problem(question) else None
