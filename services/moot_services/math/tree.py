"""A question as plain data: what the reading layer makes and the computing layer is sent."""

from collections.abc import Iterator
from typing import Any, NamedTuple


class Term(NamedTuple):
    op: str
    args: tuple[Term, ...] = ()
    text: str = ""
    """The digits of a `num`, the letter of a `name` or `call`, the sign of `money`."""


class Problem(NamedTuple):
    steps: tuple[Term, ...]
    earlier: tuple[Term, ...] = ()
    """Steps of earlier turns that a follow-up builds on. They are worked again, and not shown."""


ABSENT = Term("absent")
IT = Term("it")
RELATIONS = {"eq": "=", "ne": "≠", "lt": "<", "le": "≤", "gt": ">", "ge": "≥"}

# The first argument of each of these is a formula in the variable that is its second.
BINDING = frozenset({"integral", "area", "limit", "sum", "product", "maximum", "minimum"})
"""The variable is used up: it is not in the result."""
VARYING = frozenset({"diff", "antiderivative", "series", "leading_terms", "tangent", "inverse_function"})
"""The result is a formula in the same variable, so a value for it is put in afterwards."""


def make(op: str, *args: Term) -> Term:
    return Term(op, args)


def num(value: int | str) -> Term:
    return Term("num", text=str(value))


def name(letter: str) -> Term:
    return Term("name", text=letter)


def walk(term: Term) -> Iterator[Term]:
    waiting = [term]
    while waiting:
        yield (found := waiting.pop())
        waiting.extend(reversed(found.args))


def uses(term: Term, *ops: str) -> bool:
    return any(part.op in ops for part in walk(term))


def is_rate(term: Term) -> bool:
    """Whether it is a percentage, or a sum of them."""
    return term.op == "percent" or (term.op in ("add", "neg", "group") and all(map(is_rate, term.args)))


def depth(term: Term) -> int:
    level, count = [term], 0
    while level:
        level, count = [arg for part in level for arg in part.args], count + 1
    return count


def free(term: Term) -> set[str]:
    """The variables that the value depends on."""
    if term.op == "name":
        return {term.text}
    if term.op in BINDING or term.op == "at":
        body, variable, *rest = term.args
        return (free(body) - {variable.text}).union(*map(free, rest))
    return set().union(*map(free, term.args))


def swap(term: Term, old: Term, new: Term) -> Term:
    return new if term == old else term._replace(args=tuple(swap(arg, old, new) for arg in term.args))


def from_json(data: list[Any]) -> Term:
    op, args, text = data
    return Term(op, tuple(map(from_json, args)), text)
