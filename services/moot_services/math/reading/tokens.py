"""Cuts text into numbers, letters, words and signs."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from moot_services.math.tree import Term, make, name, num


class Token(NamedTuple):
    kind: Literal["number", "ordinal", "letter", "word", "sign"]
    text: str
    """In lower case, as the phrases spell it."""
    term: Term | None = None
    tight: bool = False
    """No space comes before it."""


class Unknown(Exception):
    """The text has a word or sign that no rule reads."""


_PASSED_OVER = frozenset(
    {"the", "please", "pls", "plz", "kindly", "actually", "really", "basically", "quickly", "simply", "lol"}
    | {"exactly", "precisely", "evenly", "equally", "fully", "completely"}
)
"""Wherever they stand, these change nothing in what is asked."""

_PAUSES = frozenset(",.?:")

GREEK = frozenset({"theta", "alpha", "beta", "lambda", "omega"})

_GROUPED = r"(?<![\d,])(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?!,?\d)(?:\.\d+)?|"
_PIECES = r"""(?P<prefixed>0x[0-9a-f]+\b|0b[01]+\b|0o[0-7]+\b)
    |(?P<ordinal>\d+(?:st|nd|rd|th)\b)
    %s
    |(?P<number>%s(?:\d+\.\d+|\d+|(?<![\w)])\.\d+)(?:e[+-]?\d{1,6}(?![\d.]?\d))?)
    |(?P<subscripted>(?<![a-z])[a-z]_(?:\d+|\{\d+\}))
    |(?P<word>log(?:10|2)(?=\s*\()|[a-z]+)
    |(?P<sign><=|>=|->|\n|\S)"""
_DIGITS = r"|(?P<digits>\b(?!base)(?=\d*[a-z])(?:[a-f]+|[a-z]*\d[0-9a-z]*)(?![0-9a-z]))"
_ALGEBRA = re.compile(r"\b(?:simplify|expand|factor|differentiate|derivative|integra)", re.I)
_UNITS = frozenset(
    {"km", "cm", "kg", "mg", "ml", "lb", "lbs", "oz", "ft", "hr", "hrs", "ms", "am", "pm", "mph"}
)
_COUNTING = re.compile(r"\b(?:ways|combinations|permutations|arrangements|orderings|committees)\b", re.I)
_A_NUMBER = re.compile(
    r"(?:\d|\b(?:two|three|four|five|six|seven|eight|nine|ten)) (?:different |distinct )?$"
)
# These come in twos, repeat or look alike, and so are counted otherwise.
_PLURAL = re.compile(
    r"(?!couples|twins|coins|copies|scoops|beads|zeros|sides|days)[a-z]{3,}s|(?:wo)?men", re.I
)
_BASES = re.compile(r"\b(?:base ?\d|hex|hexadecimal|(?:in|to|into) (?:decimal|binary|octal))", re.I)


def cut(text: str, vocabulary: Collection[str], *, grouped: bool = True) -> list[Token]:
    """`grouped` takes 1,234 as one number, except between square brackets."""
    in_base = _BASES.search(text) and "log" not in text.lower()
    pattern = _PIECES % (_DIGITS if in_base else "", _GROUPED if grouped and "[" not in text else "")
    tokens: list[Token] = []
    end = -1
    for found in re.finditer(pattern, text, re.I | re.X | re.A):
        if found[0].lower() not in _PASSED_OVER:
            first, *rest = _tokens(found, vocabulary)
            tokens += [first._replace(tight=found.start() == end), *rest]
        end = found.end()
    # A word that was passed over may leave its comma behind: "2 + 2, please".
    following = [*(token.text for token in tokens[1:]), "."]
    kept = [t for t, after in zip(tokens, following, strict=False) if t.text != "," or after not in _PAUSES]
    return kept[1:] if kept and kept[0].text == "," else kept


def _tokens(found: re.Match[str], vocabulary: Collection[str]) -> Iterator[Token]:
    written, text = found[0], found[0].lower()
    match found.lastgroup:
        case "prefixed":
            base = {"x": 16, "b": 2, "o": 8}[text[1]]
            yield Token("number", text, make("from_base", Term("digits", text=text[2:]), num(base)))
        case "ordinal":
            yield Token("ordinal", text, num(text[:-2]))
        case "digits":
            yield Token("number", text, Term("digits", text=text))
        case "number":
            yield Token("number", text, num(text.replace(",", "")))
        case "subscripted":
            yield Token("letter", text, name(re.sub("[{}]", "", written)))
        case "word" if len(text) == 1 or text in GREEK:
            yield Token("letter", text, name(written))
        case "word" if len(text) == 2 and text not in ("pi", "ln") and _is_term(found):
            yield from _run_together(found)
        case _ if text in vocabulary:
            yield Token("word" if found.lastgroup == "word" else "sign", text)
        case "word" if _is_counted(found):
            yield Token("word", "things")
        case "word":
            yield from _run_together(found)
        case _:
            raise Unknown(written)


def _is_counted(found: re.Match[str]) -> bool:
    """In "how many ways to pick 3 volunteers out of 15", any plain plural will do."""
    after_number = _A_NUMBER.search(found.string, max(0, found.start() - 30), found.start())
    return bool(after_number and _PLURAL.fullmatch(found[0]) and _COUNTING.search(found.string))


def _is_term(found: re.Match[str]) -> bool:
    """In "expand (2at + 3by)^2" these are no prepositions."""
    return found.string[: found.start()][-1:].isdigit() and _in_algebra(found)


def _in_algebra(found: re.Match[str]) -> bool:
    """Whether the word is part of a term, as in "expand (3pq + 1)^2", and no common unit."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    in_term = re.search(r"[\d)]$", before) or re.match(r"\^", after)
    beside_sign = len(found[0]) == 2 and (re.search(r"[-+*/(] ?$", before) or re.match(r" ?[-+*/]", after))
    return bool((in_term or beside_sign) and _ALGEBRA.search(found.string)) and found[0] not in _UNITS


def _run_together(found: re.Match[str]) -> Iterator[Token]:
    """Splits xy, dx, sinx and xe^x. Letters split only if they are surely variables: "5km" is no product."""
    word = found[0]
    parts = re.fullmatch(r"([a-z]??)(sin|cos|tan|ln|log|sqrt|exp)([a-z]?)|([a-zA-Z]{2,3})", word)
    if not parts:
        raise Unknown(word)
    letters = parts[4] or (parts[1] or "") + (parts[3] or "")
    alone = set(re.findall(r"(?<![a-zA-Z'])[a-zA-Z](?![a-zA-Z])", found.string))
    sure = set(letters) <= alone | set("xyz") or re.fullmatch(r"d[a-z]|[abcemk][xy]|[xt]e|ab|abc|bc|ac", word)
    if not (sure or _in_algebra(found)) or len(set(letters)) < len(letters):
        raise Unknown(word)
    for piece in parts[4] or filter(None, parts.groups()):
        if len(piece) == 1:
            yield Token("letter", piece.lower(), name(piece), tight=True)
        else:
            yield Token("word", piece, tight=True)
