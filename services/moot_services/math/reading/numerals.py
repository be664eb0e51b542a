"""Joins the tokens that spell one number: "two hundred and five", "3.5 million", "2 1/2", "two thirds"."""

from collections.abc import Sequence
from decimal import Decimal

from moot_services.math.reading.tokens import Token
from moot_services.math.tree import Term, make, num


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    return {word: start + step * index for index, word in enumerate(words.split())}


_SMALL = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    0,
)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_SCALES = {"dozen": 12, "hundred": 100} | {
    word: 10**power for word, power in _numbered("thousand million billion trillion", 3, 3).items()
}
_ORDINALS = (
    _numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth", 1)
    | {word + "th": value for word, value in (_SMALL | _SCALES).items() if value > 12}
    | {word[:-1] + "ieth": value for word, value in _TENS.items()}
)
_PART = {word: value for word, value in _ORDINALS.items() if value > 2} | {"half": 2, "quarter": 4}
_PARTS = {word + "s": value for word, value in _PART.items()} | {"halves": 2}

WORDS = frozenset({*_SMALL, *_TENS, *_SCALES, *_ORDINALS, *_PART, *_PARTS, "point"})

Found = tuple[Term, int]
"""A number, and the index of the token after it."""


def join(tokens: Sequence[Token]) -> list[Token]:
    padded = [*tokens, *[Token("sign", "")] * 5]
    joined: list[Token] = []
    at = 0
    while at < len(tokens):
        token = tokens[at]
        ordinal = _ordinal(padded, at)
        after_power = bool(joined) and joined[-1].text in ("^", "/", "_")
        found = ordinal or (None if after_power and token.term else _mixed(padded, at))
        if found:
            text = " ".join(part.text for part in tokens[at : found[1]])
            token = Token("ordinal" if ordinal else "number", text, found[0], token.tight)
        joined.append(token)
        at = found[1] if found else at + 1
    return joined


def _ordinal(tokens: list[Token], at: int) -> Found | None:
    word, following = tokens[at].text, tokens[at + 1].text
    if word in _TENS and _ORDINALS.get(following, 10) < 10:
        return num(_TENS[word] + _ORDINALS[following]), at + 2
    return (num(_ORDINALS[word]), at + 1) if word in _ORDINALS else None


def _mixed(tokens: list[Token], at: int) -> Found | None:
    if fraction := _spoken_fraction(tokens, at):
        return fraction
    if not (whole := _cardinal(tokens, at)):
        return None
    term, end = whole
    part = _spoken_fraction(tokens, end + 1) if tokens[end].text == "and" else _written_fraction(tokens, end)
    return (make("mixed", term, part[0]), part[1]) if part and term.text.isdigit() else whole


def _written_fraction(tokens: list[Token], at: int) -> Found | None:
    top, slash, bottom = tokens[at : at + 3]
    if top.text.isdigit() and slash.text == "/" and slash.tight and bottom.text.isdigit():
        proper = int(top.text) < int(bottom.text)
        return (make("div", num(top.text), num(bottom.text)), at + 3) if proper else None
    return None


def _spoken_fraction(tokens: list[Token], at: int) -> Found | None:
    word = tokens[at].text
    if word == "half" and tokens[at + 1].text == "a" and tokens[at + 2].text in _SCALES:
        return num(_SCALES[tokens[at + 2].text] // 2), at + 3
    if word in ("half", "quarter"):
        return make("div", num(1), num(_PART[word])), at + 1
    top, end = _cardinal(tokens, at) or (num(1), at + 1 if word in ("a", "an") else at)
    parts = _PART if top == num(1) else _PARTS | {"quarter": 4}
    if end > at and tokens[end].text in parts:
        return make("div", top, num(parts[tokens[end].text])), end + 1
    return None


def _cardinal(tokens: list[Token], at: int) -> Found | None:
    total, ceiling, end = Decimal(0), 10**15, at
    if tokens[at].kind == "number" and tokens[at + 1].text not in _SCALES:
        term = tokens[at].term
        return (term, at + 1) if term and term.op == "num" else None
    while group := _group(tokens, end + (end > at and tokens[end].text == "and"), first=end == at):
        value, after = group
        scale = _SCALES.get(tokens[after].text, 1)
        if value * scale >= ceiling and end > at:
            break
        total, ceiling, end = total + value * scale, scale, after + (scale > 1)
        if scale < 1000:
            break
    return (num(f"{total.normalize():f}"), end) if end > at else None


def _group(tokens: list[Token], at: int, *, first: bool) -> tuple[Decimal, int] | None:
    """What comes before a word such as "thousand"."""
    word = tokens[at].text
    if first and word in _SCALES:
        value, end = Decimal(1), at
    elif first and word == "a" and tokens[at + 1].text in _SCALES:
        value, end = Decimal(1), at + 1
    elif first and len(word) < 15 and word.replace(",", "").replace(".", "").isdigit():
        value, end = Decimal(word.replace(",", "")), at + 1
    elif small := _under_hundred(tokens, at):
        value, end = Decimal(small[0]), small[1]
    else:
        return None
    if tokens[end].text == "hundred":
        rest, end = _under_hundred(tokens, end + 1 + (tokens[end + 1].text == "and")) or (0, end + 1)
        value = value * 100 + rest
    if tokens[end].text == "point" and _SMALL.get(tokens[end + 1].text, 10) < 10:
        point, end = end, end + 1
        while _SMALL.get(tokens[end].text, 10) < 10 and end - point < 10:
            value, end = value + Decimal(_SMALL[tokens[end].text]).scaleb(point - end), end + 1
    return value, end


def _under_hundred(tokens: list[Token], at: int) -> tuple[int, int] | None:
    word, units = tokens[at].text, _SMALL.get(tokens[at + 1].text, 0)
    if word in _TENS:
        return (_TENS[word] + units, at + 2) if 0 < units < 10 else (_TENS[word], at + 1)
    return (_SMALL[word], at + 1) if word in _SMALL else None
