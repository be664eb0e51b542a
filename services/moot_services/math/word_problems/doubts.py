"""Signs, found by code, that a set-up does not fit its story. Each is a hint; none is proof."""

import re
from fractions import Fraction

from moot_services.math.word_problems.quantities import numbers_in, written
from moot_services.math.word_problems.working import Working

_MAY_BE_NEGATIVE = re.compile(r"(?<!\w)[-−]\d|°|\b(?:degrees|negative|below|minus|net|change|balance)\b")
_MAY_BE_FRACTIONAL = re.compile(r"\d\.\d|\b(?:fraction|probability|chances?|odds|ratio|decimal|nearest)\b")


def doubts_about(working: Working, story: str) -> tuple[str, ...]:
    story = story.lower()
    values = [calculation.value for calculation in working.calculations]
    signs = {
        "negative": min([working.answer, *values]) < 0 and not _MAY_BE_NEGATIVE.search(story),
        "fractional": working.answer.denominator > 1 and not _MAY_BE_FRACTIONAL.search(story),
        "uneven": any(_runs_on(value) for value in values),
        "unused": bool(_unused(working, story)),
        "uncalculated": not any(_is_near(working.answer, value) for value in values),
    }
    return tuple(name for name, present in signs.items() if present)


def _runs_on(value: Fraction) -> bool:
    return value > 1 and (value * 100).denominator > 1


def _is_near(answer: Fraction, value: Fraction) -> bool:
    return abs(answer - value) < 1 or written(answer) == written(value * 100)


def _unused(working: Working, story: str) -> set[Fraction]:
    used = {number for step in working.steps if "=" in step for number in numbers_in(step)}
    used |= {form for number in used for form in (number * 100, abs(1 - number) * 100)}
    return set(numbers_in(story)) - used - {Fraction(1)}
