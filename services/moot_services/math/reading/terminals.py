"""Turns tokens into terminals of the formula grammar, where that depends on their neighbours too."""

from collections.abc import Collection, Sequence

from moot_services.math.reading.lexicon import CURRENCIES, SPELLINGS, Terminal
from moot_services.math.reading.tokens import Token
from moot_services.math.tree import Term, make, name, num


class Unreadable(Exception):
    """These tokens are not a formula."""


_ENDS_VALUE = frozenset({"VALUE", "POSTFIX", "_CLOSE", "_BAR_CLOSE", "_SQUARE_CLOSE"})
_ALSO_NOUNS = frozenset(
    {"floor", "ceiling", "exp", "sec", "gamma", "phi", "fib", "magnitude", "fact", "round"}
)
"""With a bare number after them these name something: floor 13, sec 230."""
_X_FOR_TIMES: Terminal = ("_TIMES", name("x"))
_END = Token("sign", "")


def terminals(tokens: Sequence[Token], functions: Collection[str]) -> list[Terminal]:
    """`functions` are the letters that the question defines as functions."""
    found: list[Terminal] = []
    padded = [*tokens, _END, _END, _END, _END]
    at = 0
    while at < len(tokens):
        previous = found[-1][0] if found else ""
        more, length = _special(padded, at, previous, functions) or _spelling(padded, at, previous)
        found += more
        at += length
    # Where x is a variable, it is not also the sign for times: "2x2 + 3x" is a mistyped square.
    if ("VALUE", name("x")) in found and _X_FOR_TIMES in found:
        raise Unreadable
    return _mark_calls(found)


def _spelling(tokens: list[Token], at: int, previous: str) -> tuple[list[Terminal], int]:
    token, following = tokens[at], tokens[at + 1]
    if token.term and token.kind != "ordinal" and following.text not in ("number", "certain"):
        return [("VALUE", token.term)], 1
    words = tuple(token.text for token in tokens[at : at + 4])
    length = next((length for length in (4, 3, 2, 1) if words[:length] in SPELLINGS), 0)
    if not length:
        raise Unreadable
    kind, term = SPELLINGS[words[:length]]
    after_value = previous in _ENDS_VALUE
    if kind == "_OF" and previous == "FUNCTION":
        return [], 1
    if kind == "_BAR_OPEN" and after_value and _bar_is_open(tokens, at):
        kind = "_BAR_CLOSE"
    elif kind == "_SLASH" and not (token.tight and following.tight):
        kind = "_DIVIDE"
    elif token.text == "%" and following.kind == "number":
        kind = "_MOD"
    elif token.text in CURRENCIES and not after_value:
        kind = "CURRENCY"
    elif token.text in ("factorial", "ncr", "npr") and not after_value:
        kind = "FUNCTION"
    elif (token.text == "negative" and after_value) or (
        token.text in _ALSO_NOUNS and following.kind == "number"
    ):
        raise Unreadable
    return [(kind, term)], length


def _bar_is_open(tokens: list[Token], at: int) -> bool:
    return sum(token.text == "|" for token in tokens[:at]) % 2 == 1


def _special(
    tokens: list[Token], at: int, previous: str, functions: Collection[str]
) -> tuple[list[Terminal], int] | None:
    """Spellings that depend on their neighbours."""
    token, second, third, fourth = tokens[at : at + 4]
    before = tokens[at - 1] if at else _END
    if token.kind == "number":
        # "To the power of 1/2", "root of 9/16" and 8^1/3 mean the whole fraction; x^3/3 does not.
        whole = before.kind == "word" or token.text == "1"
        fraction = second.text == "/" and second.tight and third.kind == "number"
        if previous in ("_POWER", "FUNCTION") and whole and fraction and token.term and third.term:
            return [("VALUE", make("div", token.term, third.term))], 3
        of_e = before.text == "^" and tokens[at - 2].text == "e" and third.text != "^"
        if of_e and second.kind == "letter" and second.tight:
            return [("VALUE", make("mul", token.term or num(1), second.term or num(1)))], 2
        return None
    if token.kind == "letter":
        return _letter(tokens, at, previous, functions)
    if previous in _ENDS_VALUE and token.text in ("to", "raised"):
        ordinal, after, length = (second, third, 2) if token.text == "to" else (third, fourth, 3)
        if ordinal.kind == "ordinal":
            return [("_POWER", None), ("VALUE", ordinal.term)], length + (after.text == "power")
    if token.text in ("twice", "double", "triple") and previous in ("", "_PLUS", "_MINUS", "_TIMES", "_OPEN"):
        return [("VALUE", num(3 if token.text == "triple" else 2)), ("_TIMES", None)], 1
    return None


def _mark_calls(found: list[Terminal]) -> list[Terminal]:
    """Whether a function has brackets is known only after its index, too far ahead for the parser to see."""
    kinds = [kind for kind, _ in found] + [""] * 4
    for at in (at for at, (kind, _) in enumerate(found) if kind == "FUNCTION"):
        after = at + 1
        if kinds[after] in ("_POWER", "_UNDER"):
            grouped = kinds[after + 1] == "_OPEN" and "_CLOSE" in kinds[after:]
            after = (
                kinds.index("_CLOSE", after) + 1 if grouped else after + 2 + (kinds[after + 1] == "_MINUS")
            )
        after += kinds[after] == "_OF"
        if kinds[after - 1] == "_OF":
            kinds[after - 1] = ""
        if kinds[after] == "_OPEN":
            kinds[after] = "_CALL"
        else:
            kinds[at] = "BARE"
    return [(kind, term) for kind, (_, term) in zip(kinds, found, strict=False) if kind]


def _letter(
    tokens: list[Token], at: int, previous: str, functions: Collection[str]
) -> tuple[list[Terminal], int] | None:
    token, second = tokens[at : at + 2]
    letter = token.term.text if token.term else ""
    after_number = at > 0 and (tokens[at - 1].kind == "number" or previous in ("_CLOSE", "POSTFIX"))
    spaced = not token.tight and not second.tight
    if token.text == "d" and second.kind == "letter" and second.tight:
        raise Unreadable  # The dx of an integral or a derivative.
    if token.text == "x" and after_number:
        if second.kind == "number" or second.text in CURRENCIES or (spaced and second.text in ("(", "pi")):
            return [_X_FOR_TIMES], 1
        if spaced and second.text == "-" and tokens[at + 2].tight:
            return [_X_FOR_TIMES], 1
    if letter in ("C", "P") and after_number and second.kind == "number":
        return [("INFIX", Term("choose" if letter == "C" else "permute"))], 1
    primes = next(count for count in range(len(tokens)) if tokens[at + 1 + count].text != "'")
    if letter in functions and tokens[at + 1 + primes].text == "(":
        return [("FUNCTION", Term("call", text=letter + "'" * primes))], 1 + primes
    if letter in ("C", "P") and second.text == "(":
        return [("FUNCTION", Term("choose" if letter == "C" else "permute"))], 1
    if letter in ("f", "g") and second.text == "(":
        raise Unreadable  # A function that nothing has defined, and surely no product.
    return None
