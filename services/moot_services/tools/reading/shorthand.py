"""Spells out shorthand, so that the readers meet one wording. Quoted texts are already masked."""

import re
from collections.abc import Callable

from moot_services.tools.reading.sheet import compiled

_SIGNS = {
    "≥": "at least",
    ">=": "at least",
    "≤": "at most",
    "<=": "at most",
    ">": "more than",
    "<": "fewer than",
    "=": "exactly",
}
_SIGN = "|".join(_SIGNS)
_SPANS = {"d": "days", "h": "hours", "m": "minutes", "s": "seconds"}


def _duration(found: re.Match[str]) -> str:
    parts = re.findall(r"(\d+) ?([dhms]?)", found[0].lower())
    return " ".join(f"{count} {_SPANS[unit or 'm']}" for count, unit in parts)


def _probability(found: re.Match[str]) -> str:
    if "!" in found[1]:
        return found[0]
    event = re.sub(rf" ?({_SIGN}) ?", lambda sign: f" {_SIGNS[sign[1]]} ", found[1])
    return "probability of " + re.sub(r"^[A-Zk] (.*)", r"\1 successes", event)


def _date_gap(found: re.Match[str]) -> str:
    """A difference that would be negative is left alone."""
    return f"days between {found[2]} and {found[1]}" if found[1] > found[2] else found[0]


_RULES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (
        r"(?<![\w.:])(?:\d+ ?h(?:rs?)? ?\d\d? ?m(?:ins?)?(?: ?\d\d? ?s)?|\d+h[0-5]\d|\d+m ?\d\d?s)\b",
        _duration,
    ),
    (r"(?<![\w.:])(\d\d?(?:\.\d+)?) ?h\b(?! ?(?:format|time|clock))", r"\1 hours"),
    (r"(?<=\d)T(\d\d:\d\d(?::\d\d)?)Z\b", r" \1 UTC"),
    (r"(?<![\w:.,/-])(0\d|1[0-8])([0-5]\d)(?= (?:utc|gmt|zulu)\b)", r"\1:\2"),
    (r"\b(\d\d?) ?(?:stone|st) (\d\d?)(?= (?:in|to|into)\b)", r"\1 stone \2 pounds"),
    (r"\b(gallons?|pints?|quarts?|mpg|tons?) \(?(uk|us|imperial|metric)\b\)?", r"\2 \1"),
    (r"\bp(?:r|rob)?\(([^()]+)\)", _probability),
    (r"(?:\b[a-z] ?~ ?)?\b(?:binomial|binom|bin|b)\((?:n ?= ?)?(\d+), ?(?:p ?= ?)?([\d./]+)\)", r"n=\1 p=\2"),
    (r"(\d{4}-\d\d-\d\d) (?:minus|-) (\d{4}-\d\d-\d\d)(?: in days|(?=\W*$))", _date_gap),
    (r"\bprob\b", "probability"),
    (r"\bbirthday (?:problem|paradox)\b(?=.*\d)", "probability of a shared birthday"),
    (r"\bpv\b", "present value"),
    (r"\bfv\b", "future value"),
    (r"\b(?:stdev|std)\.p\b", "population stdev"),
    (r"\bvar\.p\b", "population variance"),
    (r"(?<=[=>] )\?(?= ?[a-z°])", "how many"),
)


def spelled_out(text: str) -> str:
    for pattern, replacement in _RULES:
        text = compiled(pattern).sub(replacement, text)
    return text
