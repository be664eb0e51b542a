"""Chooses among set-ups, by a vote in which a doubted one counts for less."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from moot_contracts.values import Confidence
from moot_services.math.word_problems.quantities import written
from moot_services.math.word_problems.working import Working

# How much of a vote is left by each doubt. A story may well give a number that it does not need.
_KEPT = {"negative": 0.2, "fractional": 0.3, "uneven": 0.6, "unused": 0.5, "uncalculated": 0.4}


@dataclass(frozen=True)
class Setup:
    working: Working
    doubts: tuple[str, ...]

    @property
    def weight(self) -> float:
        return prod(_KEPT[doubt] for doubt in self.doubts)

    @property
    def answer(self) -> str:
        return written(self.working.answer)


def _support(answer: str, setups: Sequence[Setup]) -> float:
    return sum(setup.weight for setup in setups if setup.answer == answer)


def winner(setups: Sequence[Setup]) -> Setup:
    """Ties go to the earliest, since the first is the model's most likely one."""
    return max(setups, key=lambda setup: (_support(setup.answer, setups), setup.weight))


def lead(setups: Sequence[Setup]) -> float:
    """How many votes the best answer is ahead of the next."""
    supports = sorted((_support(answer, setups) for answer in {s.answer for s in setups}), reverse=True)
    first, second, *_ = *supports, 0, 0
    return first - second


def confidence_in(best: Setup, setups: Sequence[Setup], tries: int) -> Confidence:
    """The share of tries that agree, as if one more had not: a lone set-up is no consensus."""
    agreeing = sum(setup.answer == best.answer for setup in setups)
    return Confidence(value=agreeing / (tries + 1), basis="agreement")
