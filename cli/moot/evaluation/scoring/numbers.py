"""Picks the number, or the list of numbers, that a passage gives as its answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from moot.evaluation.scoring.numerals import Numeral, numerals

ASSERTED = re.compile(
    r"(?:[=≈:]|\b(?:is|are|was|were|be|equals?|equal to|gives|total of))"
    r" ?(?:(?:about|approximately|roughly|around|exactly|only) |~)?$",
    re.I,
)
NAMED = re.compile(r"\b([a-zA-Z])(?:_?\d)? ?= ?$")
OPERATOR_BEFORE = re.compile(r"(?:[-+*/^√_<>≤≥±]|[<>!]=|\b(?:not|than)|(?:[a-z]|[-+*/^√] ?)\() ?$")
OPERATOR_AFTER = re.compile(
    r"\)? ?(?:[*^√π]|[-+/x] ?[\d(]|[-+] [a-z]\b|sqrt|pi\b)|[a-fijnp-rt-z]\b|[a-z]+\d|\(|[:.]\d|!(?= ?=)"
)
LISTED = re.compile(r"[,;]? ?(?:and |or |& )?(?:[a-zA-Z](?:_?\d)? ?= ?)?|[\]), (\[]+|,? then | ?[<>] ?")
DOUBT = re.compile(r"\b(?:or|maybe|perhaps|possibly|alternatively)\b|^ to $", re.I)
ASIDE = re.compile(r"(?<= )\((?![^()]*\b(?:or|maybe)\b)[^()]*[a-z]{2}[^()]*\)|(?<=\d )\([^()a-z]*\)(?=\.?$)")
OPENING_CLAUSE = re.compile(r"^(?:\w+, )?(?:after|in|if|since|for|with|at|when|over|by)\b.{1,120}?, ", re.I)
REASON = re.compile(r",? (?:which|because|since|as there|rather than|instead of)\b|, not\b")
BASE = re.compile(r"\(?\b(?:in )?base[ -]?\d+\b\)?|(?<=\w)_\(?\d+\)?|\b0[xo](?=\w)", re.I)


@dataclass(frozen=True)
class Pick:
    """With no numerals, the passage hedges or leaves its arithmetic undone."""

    numerals: tuple[Numeral, ...]
    shown: str
    unit: str = ""


def pick_number(passage: str, question: str, variable: str | None = None) -> Pick | None:
    """The one value that the passage commits to, with any more exact spelling of it."""
    # The slash of a network prefix, as in "= /25", divides nothing.
    text = re.sub(r"(^|[=:] |\bis )/(?=\d{1,3}\W*$)", r"\1", _main_clause(passage))
    found = [n for n in numerals(text) if not _is_pronoun(text, n)]
    if not found:
        return None
    whole = [n for n in found if not _is_operand(text, n)]
    if not whole:
        return Pick((), text)
    chosen = _choose(text, whole, question, variable)
    at = found.index(chosen)
    neighbours = list(pairwise(found[max(at - 1, 0) : at + 2]))
    if any(_are_rivals(text, *pair) for pair in neighbours):
        return Pick((), text)
    spellings = [
        first
        for first, second in neighbours
        if second is chosen and first in whole and _restates(text[first.end : second.start], first, second)
    ]
    return Pick((chosen, *spellings), text[chosen.start : chosen.end], unit_after(text, chosen))


def pick_numbers(passage: str, question: str) -> Pick | None:
    """The passage's last list of numbers."""
    text = _main_clause(passage)
    if re.search(r"\bprime (?:factor|divisor)s\b", question, re.I):
        # 2^3 * 5 names the prime factors too.
        text = re.sub(r" ?[*x] ?(?=\d)", ", ", re.sub(r" ?(?:\^|\*\*) ?\d+ ?", "", text))
    text = re.sub(r'"(-?[\d.]+)"', r"\1", text)
    text = re.sub(r"± ?([\d./]+)", r"-\1, \1", text)
    found = [n for n in numerals(text) if not n.spelled] or numerals(text)
    runs: list[list[Numeral]] = []
    for numeral in found:
        between = text[runs[-1][-1].end : numeral.start] if runs else None
        if between is not None and (LISTED.fullmatch(between) or DOUBT.search(between)):
            runs[-1].append(numeral)
        else:
            runs.append([numeral])
    if not runs:
        return None
    run = ([run for run in runs if len(run) > 1] or runs)[-1]
    undone = any(_is_operand(text.replace("<", ",").replace(">", ","), numeral) for numeral in run)
    return Pick(() if undone else tuple(run), text[run[0].start : run[-1].end])


def pick_digits(passage: str, question: str) -> str | None:
    """A number in some base, where letters are digits."""
    text = re.sub(" +", " ", BASE.sub(" ", _main_clause(passage).lower())).strip(" .")
    tokens = list(re.finditer(r"(?<![\w.])-?(?:[a-z]*+\d[\w,]*(?<!,)|[a-f]+$)", text))
    if not tokens:
        return None
    asked = set(re.findall(r"-?\w+", question.lower()))
    asserted = [token for token in tokens if ASSERTED.search(text[: token.start()][-40:])]
    chosen = (asserted or [token for token in tokens if token[0] not in asked] or tokens)[-1]
    for first, second in pairwise(tokens):
        between = text[first.end() : second.start()]
        if chosen in (first, second) and (DOUBT.search(between) or re.fullmatch(r"[-+*, ]+| and ", between)):
            return text
    return chosen[0]


def unit_after(text: str, numeral: Numeral) -> str:
    unit = re.match(r" ?([a-zA-Z°/]{1,20})", text[numeral.end :])
    return unit[1] if unit else ""


def _main_clause(passage: str) -> str:
    text = passage
    for padding in (ASIDE, OPENING_CLAUSE):
        if re.search(r"\d", shorter := padding.sub("", text)):
            text = shorter
    head = REASON.split(text)[0]
    return head if re.search(r"\d", head) and not DOUBT.search(text) else text


def _choose(text: str, found: Sequence[Numeral], question: str, variable: str | None) -> Numeral:
    if variable is None and (
        solved_for := re.search(r"\b(?:for|find|value of|what is) ([a-z])\b(?! \w)", question, re.I)
    ):
        variable = solved_for[1]
    asked = {numeral.value for numeral in numerals(question)}
    asserted = [numeral for numeral in found if ASSERTED.search(_before(text, numeral))]
    if named := [numeral for numeral in asserted if variable and _name(text, numeral) == variable]:
        return named[-1]
    new = [numeral for numeral in found if numeral.value not in asked]
    if asserted:
        return ([numeral for numeral in asserted if numeral in new] or asserted)[-1]
    return ([numeral for numeral in new if not numeral.spelled] or new or found)[0]


def _before(text: str, numeral: Numeral) -> str:
    return text[max(numeral.start - 40, 0) : numeral.start]


def _name(text: str, numeral: Numeral) -> str | None:
    named = NAMED.search(_before(text, numeral))
    return named[1] if named else None


def _is_pronoun(text: str, numeral: Numeral) -> bool:
    is_one = text[numeral.start : numeral.end].lower() == "one"
    return is_one and numeral.start > 0 and not ASSERTED.search(_before(text, numeral))


def _is_operand(text: str, numeral: Numeral) -> bool:
    before = _before(text, numeral).replace("->", "=").replace("=>", "=")
    return bool(OPERATOR_BEFORE.search(before) or OPERATOR_AFTER.match(text, numeral.end))


def _are_rivals(text: str, first: Numeral, second: Numeral) -> bool:
    """Whether two neighbours are offered as alternatives, as opposed to 120 minutes or 2 hours."""
    between = text[first.end : second.start]
    names = _name(text, first), _name(text, second)
    if _agree(first, second) or (all(names) and names[0] != names[1]):
        return False
    units = [unit_after(text, numeral).rstrip("s") for numeral in (first, second)]
    units = [unit for unit in units if unit not in ("", "or", "and", "to") and not DOUBT.match(unit)]
    if len(set(units)) == 2:
        return False
    if len(units) == 2:
        between = re.sub(r"^ ?[a-zA-Z°/]+", "", between)
    return bool(DOUBT.search(between) or LISTED.fullmatch(between))


def _restates(between: str, exact: Numeral, rounded: Numeral) -> bool:
    return between.strip() in ("=", "≈") and (
        rounded.rounds(exact.value) or round(exact.value) == rounded.value
    )


def _agree(first: Numeral, second: Numeral) -> bool:
    """Whether they are one value in two notations. 3.1 and 3.14 are two guesses."""
    if first.percent != second.percent:
        first, second = (numeral.as_ratio() if numeral.percent else numeral for numeral in (first, second))
    one_is_decimal = (first.step is None) != (second.step is None)
    return first.value == second.value or (
        one_is_decimal and (first.rounds(second.value) or second.rounds(first.value))
    )
