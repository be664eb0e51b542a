"""Whether the figures of a claim are those of its source, however each writes them."""

import re
from decimal import Decimal
from itertools import combinations

from moot_runtime.text.equations import equations_in
from moot_runtime.text.figures import DIGITS, numbers_in

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_RANKS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_VALUES |= {word: value for value, word in enumerate(_RANKS.split(), 1)} | {"a hundred": 100, "dozen": 12}
_SPELT = re.compile(rf"\b({'|'.join(_VALUES)})(?:[- ]({'|'.join(_SMALL.split()[1:10])}))?\b")
_SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALED = re.compile(rf"({DIGITS}) ?({'|'.join(_SCALES)})\b", re.IGNORECASE)
_ON_THE_HOUR = re.compile(r"(?<=\d):00\b")
_AFTERNOON = re.compile(r"\b(\d{1,2})(?::\d\d)? ?p\.?m\b|\b(\d\d):\d\d")
_ROUGHLY = re.compile(
    r"\b(?:about|around|roughly|approximately|nearly|almost|over|some)\b|[~≈]", re.IGNORECASE
)
_SUM = re.compile(r"\b(?:total|together|combined|altogether|in all)\b", re.IGNORECASE)
_DIFFERENCE = re.compile(r"\b(?:(?:more|fewer|less|\w+er)(?: \w+){0,3} than|difference|later|earlier)\b")
_AGE = re.compile(r"\b(?:aged?|years)\b")
_YEARS = range(1000, 2200)
_MOST_COMBINED = 60


def calculated(claim: str) -> set[Decimal]:
    return {number for equation in equations_in(claim) for number in numbers_in(equation.stated)}


def absent(claim: str, known: str) -> list[Decimal]:
    """Dates count as their numbers. A figure that is said to be rough may be rounded."""
    known = _SPELT.sub(lambda said: str(_VALUES[said[1]] + _VALUES.get(said[2], 0)), known.lower())
    hours = {Decimal(int(pm) + 12 if pm else int(hour) - 12) for pm, hour in _AFTERNOON.findall(known)}
    held = _values(known) | set(map(abs, numbers_in(known))) | hours
    lacking = _values(_ON_THE_HOUR.sub("", claim)) - held - set(map(abs, calculated(claim)))
    return sorted(f for f in lacking if not (_ROUGHLY.search(claim) and any(_rounds_to(h, f) for h in held)))


def could_be_derived(figure: Decimal, claim: str, known: str) -> bool:
    """A total, a difference or an age is in no source, and may yet be right."""
    return any(
        (figure == a + b and _SUM.search(claim))
        or (figure == b - a and _DIFFERENCE.search(claim))
        or (figure in (b - a, b - a - 1) and a in _YEARS and b in _YEARS and _AGE.search(claim))
        for a, b in combinations(sorted(numbers_in(known))[:_MOST_COMBINED], 2)
    )


def _values(text: str) -> set[Decimal]:
    def in_full(said: re.Match[str]) -> str:
        return f"{Decimal(said[1].replace(',', '')).scaleb(_SCALES[said[2].lower()]):f}"

    return set(map(abs, numbers_in(_SCALED.sub(in_full, text))))


def _rounds_to(exact: Decimal, rough: Decimal) -> bool:
    last_place = Decimal(1).scaleb(int(rough.normalize().as_tuple().exponent))
    return abs(exact - rough) < min(last_place, rough / 10)
