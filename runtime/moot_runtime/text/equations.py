"""Finds the calculations that a line of prose states, such as `7 boxes * $8 each = $56`.

What could be read in two ways is left alone: correcting a misread line would spoil a right answer.
"""

import re
from dataclasses import dataclass

from moot_runtime.text.figures import DIGITS

_TOKEN = re.compile(
    rf"(?P<number>(?:(?<![\w)%] )(?<![\w)%])-)?(?:{DIGITS})(?:/\d{{1,24}}(?![.,]?\d))?%?)"
    r"|(?P<operator>[-+*×·÷−]|/(?! ?[^\W\d])|(?<= )x(?= [$€£(]?\d))"
    r"|(?P<word>[^\W\d][\w'’]*(?:-[^\W\d]+)*|/|\([A-Za-z'’ ]{3,40}\))|(?P<other>[^\s$€£])"
)
_OPERATORS = str.maketrans("×·x÷−", "***/-")
_MOST_UNIT_WORDS = 4
_HUNDREDTHS = re.compile(r"[\d.,]+ ?(?:%|cents?\b|pence\b)")
# Each changes the value of a number beside it, so none can be passed over like a unit.
_ARITHMETIC_WORD = re.compile(
    r"of|plus|minus|times|by|squared|cubed|percent|dozens?|hundred|thousand|[mb]illion|half|twice|"
    r"remainder|mod|sqrt|[b-z]",
    re.IGNORECASE,
)
_CLAUSE_WORD = re.compile(r"is|are|was|were|so|and|or|be|has|have|gives?|which|that|then", re.IGNORECASE)


@dataclass(frozen=True)
class Equation:
    arithmetic: str
    """The left side, in digits, brackets and `+ - * /`."""
    stated: str
    """The right side as written: one number."""
    start: int
    """Where the right side is in the line."""
    mixes_units: bool
    """It adds unlike things, as in `2 hours + 30 minutes`, so the bare numbers may not add up."""
    in_hundredths: bool
    """The right side may count percent or cents where the left counts wholes."""
    origin: Origin | None = None


@dataclass(frozen=True)
class Origin:
    """The side that the left side was simplified from: `(4 + 8) / 3` in `(4 + 8) / 3 = 12 / 3 = 4`."""

    arithmetic: str
    end: int
    """Where the text after its equals sign begins."""


def equations_in(line: str) -> list[Equation]:
    tokens = list(_TOKEN.finditer(line))
    found = []
    for index, token in enumerate(tokens):
        if token[0] in "=≈" and _is_lone_number(tokens[index + 1 : index + 8]):
            left = _left_side(tokens[:index])
            if arithmetic := _arithmetic(left):
                result = tokens[index + 1]
                origin = _origin(tokens[: index - len(left)])
                scaled = left[-1][0] == "100%" or bool(_HUNDREDTHS.match(line, result.start()))
                found.append(
                    Equation(arithmetic, result[0], result.start(), _mixes_units(left), scaled, origin)
                )
    return found


def _origin(before: list[re.Match[str]]) -> Origin | None:
    origin = None
    while before and before[-1][0] == "=":
        side = _left_side(before[:-1])
        if not (arithmetic := _arithmetic(side)) or _mixes_units(side):
            break
        origin, before = Origin(arithmetic, before[-1].end()), before[: -len(side) - 1]
    return origin


def _is_lone_number(tokens: list[re.Match[str]]) -> bool:
    if not tokens or tokens[0].lastgroup != "number" or _is_glued(tokens[0]):
        return False
    if len(tokens) > 1 and _ARITHMETIC_WORD.fullmatch(tokens[1][0]) and tokens[1][0] not in ("of", "times"):
        return False
    after = next((t for t in tokens[1:] if t.lastgroup != "word" or _CLAUSE_WORD.fullmatch(t[0])), None)
    if after is None or after.lastgroup == "operator":
        return after is None
    return after.lastgroup != "number" or after is not tokens[1]


def _is_glued(number: re.Match[str]) -> bool:
    """Part of something longer, such as `3x`, `2(4 + 1)`, `9:30` or `5^2`."""
    return bool(re.match(r"[\w(^!]|:\d", number.string[number.end() : number.end() + 2]))


def _left_side(tokens: list[re.Match[str]]) -> list[re.Match[str]]:
    """The longest run of arithmetic that the tokens end with, units and all."""
    start = at = len(tokens)
    while True:
        words = 0
        while at and (_is_unit(tokens[at - 1]) or tokens[at - 1][0] == ")"):
            at, words = at - 1, words + (tokens[at - 1][0] != ")")
        if not at or words > _MOST_UNIT_WORDS or tokens[at - 1].lastgroup != "number":
            return []
        if _is_glued(tokens[at - 1]):
            return []
        at -= 1
        while at and tokens[at - 1][0] == "(":
            at -= 1
        start = at
        if not at or tokens[at - 1].lastgroup != "operator":
            return tokens[start:] if _opens_cleanly(tokens[:start]) else []
        at -= 1


def _is_unit(token: re.Match[str]) -> bool:
    word = token[0]
    return token.lastgroup == "word" and not (
        _ARITHMETIC_WORD.fullmatch(word) or _CLAUSE_WORD.fullmatch(word)
    )


def _opens_cleanly(before: list[re.Match[str]]) -> bool:
    if not before:
        return True
    last = before[-1]
    if last[0] == "of":  # "a total of 3 + 4", but not "half of 3 + 4" or "20% of 3 + 4"
        return (
            len(before) > 1
            and _is_unit(before[-2])
            and not re.search(r"(?:third|quarter|th)s?$", before[-2][0])
        )
    if last[0] == ":":
        return last.string[last.end()] == " "
    if last.lastgroup == "word":
        return not _ARITHMETIC_WORD.fullmatch(last[0])
    return last[0] in "=,.;≈"


def _arithmetic(tokens: list[re.Match[str]]) -> str:
    pieces = [token[0].translate(_OPERATORS) for token in tokens if token.lastgroup != "word"]
    numbers = [token[0] for token in tokens if token.lastgroup == "number"]
    if pieces.count("(") != pieces.count(")") or (len(numbers) < 2 and "/" not in "".join(numbers)):
        return ""
    percents = sum(number.endswith("%") for number in numbers)
    if 0 < percents < len(numbers) and not {"*", "/"} & set(pieces):  # "$50 + 10%"
        return ""
    return " ".join(map(_plain, pieces))


def _plain(piece: str) -> str:
    piece = piece.replace(",", "")
    if piece.endswith("%"):
        return f"({piece[:-1]}/100)"
    return f"({piece})" if len(piece) > 1 and ("/" in piece or "-" in piece) else piece


def _mixes_units(tokens: list[re.Match[str]]) -> bool:
    units = {token[0].lower().removesuffix("s") for token in tokens if token.lastgroup == "word"}
    return len(units) > 1 and any(token[0] in "+-−" for token in tokens)
