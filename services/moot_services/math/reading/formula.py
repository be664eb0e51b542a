"""Parses a run of tokens as one formula."""

from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import Any

import lark
from lark.lexer import Lexer

from moot_services.math.reading.lexicon import Terminal
from moot_services.math.reading.terminals import Unreadable
from moot_services.math.tree import Term, is_rate, make, num, uses, walk

_ARITY = {"gcd": (2, 99), "lcm": (2, 99), "max": (2, 99), "min": (2, 99), "call": (1, 9)} | {
    "pow": (2, 2),
    "choose": (2, 2),
    "permute": (2, 2),
    "log": (1, 2),
    "round": (1, 2),
}
_LARGEST_REPEATED = 200
_SUFFIXES = {
    "squared": ("pow", 2),
    "cubed": ("pow", 3),
    "doubled": ("mul", 2),
    "tripled": ("mul", 3),
    "halved": ("div", 2),
}


def parse(terminals: Iterable[Terminal]) -> Term | None:
    try:
        return _settled(_parser().parse(terminals))  # type: ignore[arg-type]
    except lark.UnexpectedInput, Unreadable:
        return None


def _settled(term: Term) -> Term:
    """Brackets and juxtaposition matter only while parsing."""
    if term.op == "group":
        return _settled(term.args[0])
    return Term("mul" if term.op == "beside" else term.op, tuple(map(_settled, term.args)), term.text)


def _extended(op: str, left: Term, right: Term) -> Term:
    return Term(op, (*left.args, right) if left.op == op else (left, right))


def _is_number(term: Term) -> bool:
    return term.op == "num" or (term.op == "neg" and _is_number(term.args[0]))


def _is_scale(term: Term) -> bool:
    return term.op == "pow" and term.args[0] == num(10)


def is_share(term: Term) -> bool:
    """Whether "of" after it multiplies. "3 of 5" is no product."""
    return uses(term, "percent", "div") or term.text.startswith(("0.", "."))


def relative(left: Term, right: Term) -> Term:
    """As on a calculator, 80 + 15% adds 15% of 80."""
    if right.op != "percent" or is_rate(left):
        return right
    # Each percentage doubles the tree, so a long run of them would never be read to its end.
    if any(islice(walk(left), _LARGEST_REPEATED, None)):
        raise Unreadable
    return make("mul", right, left)


@lark.v_args(inline=True)
class _Terms(lark.Transformer[lark.Token, Term]):
    def __default__(self, data: str, children: list[Any], meta: object) -> Any:
        # Lark's own rules, for repetition, must stay trees for it to flatten.
        return lark.Tree(data, children) if data.startswith("_") else Term(str(data), tuple(children))

    def value(self, token: lark.Token) -> Any:
        return token.value

    def negative_index(self, token: lark.Token) -> Term:
        return make("neg", token.value)

    def plus(self, left: Term, right: Term) -> Term:
        return _extended("add", left, relative(left, right))

    def minus(self, left: Term, right: Term) -> Term:
        return _extended("add", left, make("neg", relative(left, right)))

    def times(self, left: Term, right: Term) -> Term:
        """Numbers in scientific notation stay whole: 6 × 10^8 ÷ 3 × 10^2 is 2 × 10^6."""
        if (
            left.op == "div"
            and left.args[0].op == "mul"
            and all(map(_is_scale, (left.args[0].args[-1], right)))
        ):
            return make("div", left.args[0], make("mul", left.args[1], right))
        return _extended("mul", left, right)

    def over(self, left: Term, right: Term) -> Term:
        """1/2x is half of x, while y/2x divides by 2x."""
        if right.op == "beside" and _is_number(left) and _is_number(right.args[0]):
            return make("mul", make("div", left, right.args[0]), *right.args[1:])
        return make("div", left, right)

    def of(self, share: Term, whole: Term) -> Term:
        if not is_share(share):
            raise Unreadable
        return make("mul", share, whole)

    def beside(self, left: Term, right: Term) -> Term:
        # Neither "555 1234" nor "x2" is a product.
        first = right
        while first.op in ("pow", "percent", "factorial", "degrees"):
            first = first.args[0]
        bare = first.op in ("num", "digits", "mixed", "money", "div", "from_base") and left.op != "group"
        if bare or "it" in (left.op, first.op) or left.op in ("percent", "money"):
            raise Unreadable
        return _extended("beside", left, right)

    def infix(self, left: Term, token: lark.Token, right: Term) -> Term:
        return make(token.value.op, left, right)

    def suffixed(self, term: Term, token: lark.Token) -> Term:
        suffix: Term = token.value
        if suffix.op == term.op == "factorial":
            return make("factorial2", *term.args)
        if suffix.op in _SUFFIXES:
            op, number = _SUFFIXES[suffix.op]
            return make("group", make(op, term, num(number)))
        return suffix._replace(args=(term,))

    def money(self, sign: lark.Token, amount: lark.Token) -> Term:
        if amount.value.op != "num":
            raise Unreadable
        return self.suffixed(amount.value, sign)

    def paired(self, token: lark.Token, first: Term, second: Term) -> Term:
        op = token.value.op
        return make("group", make("root", second, first) if op == "nthroot" else make(op, first, second))

    def raised(self, token: lark.Token, index: Term) -> Term:
        if _settled(index) != make("neg", num(1)):
            return make("raised", token.value, index)
        if token.value.op not in ("sin", "cos", "tan"):
            raise Unreadable
        return Term("a" + token.value.op)

    def lowered(self, token: lark.Token, index: Term) -> Term:
        if token.value.op != "log":
            raise Unreadable
        return make("log", index)

    def applied(self, head: Term, items: Term) -> Term:
        if head.op == "raised":
            return make("group", make("pow", self.applied(head.args[0], items), head.args[1]))
        args = items.args + head.args
        fewest, most = _ARITY.get(head.op, (1, 1))
        if not fewest <= len(args) <= most:
            raise Unreadable
        return head._replace(args=args)

    def open(self, head: Term, argument: Term) -> Term:
        """The argument ends at the next function: sin x cos(x)."""
        factors = argument.args if argument.op == "beside" else (argument,)
        plain = ("num", "name", "pi", "pow", "degrees", "radians", "group")
        end = next((i for i, factor in enumerate(factors) if i and factor.op not in plain), len(factors))
        applied = self.applied(head, make("items", make("mul", *factors[:end]) if end > 1 else factors[0]))
        return make("mul", applied, *factors[end:]) if factors[end:] else applied

    def open_negative(self, head: Term, argument: Term) -> Term:
        return self.open(head, make("neg", argument))

    def row(self, items: Term) -> Term:
        if all(item.op == "row" for item in items.args):
            return make("matrix", *items.args)
        return make("row", *items.args) if len(items.args) > 1 else make("group", *items.args)


class _Given(Lexer):
    """The terminals are cut before parsing, since the phrases share their tokens."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, terminals: Iterable[Terminal]) -> Iterable[lark.Token]:  # type: ignore[override]
        for kind, term in terminals:
            token = lark.Token(kind, "")
            token.value = term
            yield token


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open("formula.lark", __file__, parser="lalr", lexer=_Given, transformer=_Terms())
