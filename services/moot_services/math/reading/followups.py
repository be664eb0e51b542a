"""Reads "what about 20%?" as the question before it, with one thing changed."""

import re
from collections.abc import Sequence

from moot_services.math.reading import lexicon
from moot_services.math.reading.tokens import Token

_LEAD = re.compile(
    r"((ok|okay|now|and|so|thanks|great|,|\.|!) )*"
    r"((what|how) about|what if|same for|do same for|try|and|now) "
)
_TRAILING = frozenset({"?", ".", "instead", "please", "then"})
_PREPOSITIONS = frozenset({"for", "with", "of", "if", "when", "at"})


def varied(question: Sequence[Token], follow_up: Sequence[Token]) -> list[Token] | None:
    """None unless the new piece fits in exactly one place."""
    lead = _LEAD.match("".join(token.text + " " for token in follow_up))
    piece = list(follow_up[lead[0].count(" ") :]) if lead else []
    while piece and piece[-1].text in _TRAILING:
        piece.pop()
    if [token.text for token in piece[1:]] == ["derivative"] and piece[0].kind == "ordinal":
        return _other_derivative(question, piece)
    for new in (piece, piece[1:]) if piece and piece[0].text in _PREPOSITIONS else (piece,):
        places = _same_shape(question, new) or _formulas(question, new)
        if len(places) == 1:
            start, end = places[0]
            return [*question[:start], *new, *question[end:]]
    return None


def _other_derivative(question: Sequence[Token], piece: list[Token]) -> list[Token] | None:
    """The second derivative is that of the function asked about, not of the last result."""
    words = [token.text for token in question]
    if words.count("differentiate") + words.count("derivative") != 1:
        return None
    if "differentiate" in words:
        at = words.index("differentiate")
        return [*question[:at], *piece, Token("word", "of"), *question[at + 1 :]]
    at = words.index("derivative")
    return [*question[: at - (question[at - 1].kind == "ordinal")], *piece, *question[at + 1 :]]


def _shape(tokens: Sequence[Token]) -> list[str]:
    return [t.kind if t.kind in ("number", "ordinal") else t.text.replace("percent", "%") for t in tokens]


def _same_shape(question: Sequence[Token], new: Sequence[Token]) -> list[tuple[int, int]]:
    old, wanted = [*_shape(question), ""], _shape(new)
    if not {"number", "ordinal"} & set(wanted):
        return []
    spans = [(start, start + len(new)) for start in range(len(question))]
    return [(start, end) for start, end in spans if old[start:end] == wanted and old[end] != "%"]


def _formulas(question: Sequence[Token], new: Sequence[Token]) -> list[tuple[int, int]]:
    """Where the question has a formula in some variable, if the new piece is one too."""

    def marks(tokens: Sequence[Token]) -> str:
        inside = lexicon.WORDS - {"of", "to", "by", "with", ",", "value"} | {"="}
        return "".join(
            "v" if t.kind == "letter" else "f" if t.term or t.text in inside else " " for t in tokens
        )

    formula = r"(?=[fv]{2})f*v[fv]*"
    if not re.fullmatch(formula, marks(new)):
        return []
    return [found.span() for found in re.finditer(formula, marks(question))]
