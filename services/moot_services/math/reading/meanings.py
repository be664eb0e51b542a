"""Some wordings mean one thing or another, or nothing, depending on what fills their slots.

Their rules name an operation from here, which becomes a real one, or None to turn the match down.
"""

from collections.abc import Callable

from moot_services.math.reading.formula import is_share, relative
from moot_services.math.reading.lookalikes import has_work
from moot_services.math.tree import ABSENT, IT, RELATIONS, Term, free, make, name, num, swap, uses, walk

_ROUNDINGS = ("round", "nearest", "significant")
_OPEN_ENDED = ("some", "unknowns", "solve", "ratio", "progression", "powers", "geometric_series")


def resolved(term: Term) -> Term | None:
    if term.op in _OPEN_ENDED:
        term = term._replace(args=tuple(arg for arg in term.args if arg != ABSENT))
    meaning = _MEANINGS.get(term.op)
    return meaning(term) if meaning else term


def _only_if(test: Callable[..., object]) -> Callable[[Term], Term | None]:
    return lambda term: term if test(*term.args) else None


def _inner_if(test: Callable[[Term], object]) -> Callable[[Term], Term | None]:
    return lambda term: term.args[0] if test(term.args[0]) else None


def _styled(term: Term) -> Term | None:
    style, value = term.args
    if style.op == "as_degrees" and not uses(value, "asin", "acos", "atan", "it"):
        return None  # Plain conversion of units is the tools branch's.
    if style.op == "as_decimal" and value.op in ("num", "digits") and "e" not in value.text:
        return None
    if style.op in _ROUNDINGS and value.op in _ROUNDINGS:
        return None  # "Rounded to 2 places" is one rounding, not "rounded" and then another.
    if style.op == "to_base" and not _is_base(style.args[1], value):
        return None
    if style.op in ("as_fraction", "simplify") and value.op in ("as_fraction", "simplify"):
        return value
    return swap(style, Term("this"), value)


def _restyled(term: Term) -> Term | None:
    """Puts "to 2 decimal places" on a whole question, not on its last number."""
    step, *others, style = term.args
    if others or step.op in ("given", "stated"):
        return None
    if step.op == "solve":
        return make("list", step, make("compute", swap(style, Term("this"), IT)))
    if step.op == "where":
        inner = _restyled(make("restyled", step.args[0], style))
        return make("where", inner, *step.args[1:]) if inner and inner.op == "compute" else None
    styled = _styled(make("styled", style, step.args[0]))
    return styled and make("compute", styled)


def _is_base(base: Term, value: Term) -> bool:
    """Base 64 is an encoding, and a decimal number needs no turning into one."""
    known = base.text.isdigit() and 2 <= int(base.text) <= 36
    return known and (base != num(10) or uses(value, "from_base"))


def _spelt_in_base(term: Term) -> Term | None:
    """In "1011 + 110 in binary" the numbers are binary already; in "11 + 6 in binary" they are not."""
    numerals = [part.text for part in walk(term.args[0]) if not part.args]
    binary = term.args[1] == num(2) and set("".join(numerals)) <= set("01")
    spelt = len(numerals) > 1 and (binary or uses(term, "digits")) and not uses(term, "from_base", "it")
    return term._replace(op="in_base") if spelt else None


def _guessed_base(term: Term) -> Term | None:
    numeral = term.args[0]
    if numeral.op == "digits" and set(numeral.text) <= set("0123456789abcdef"):
        return make("from_base", numeral, num(16))
    return (
        make("from_base", numeral, num(2))
        if len(numeral.text) > 2 and set(numeral.text) <= set("01")
        else None
    )


def _solve(term: Term) -> Term | None:
    """Bounds with no letter, as in "on [0, 2pi]", are those of the only unknown."""
    *rest, last = term.args
    if last.op == "within":
        letters = free(make("list", *rest)) - {"e"}
        if len(letters) != 1:
            return None
        unknown = name(letters.pop())
        return make("solve", *rest, make("ge", unknown, last.args[0]), make("le", unknown, last.args[1]))
    return term if _have_unknowns(*term.args) else None


def _have_unknowns(*parts: Term) -> bool:
    """There is nothing to solve in 2 + 2 = 5."""
    return all(free(part) or uses(part, "it", "call") for part in parts if part.op in RELATIONS)


def _holds(term: Term) -> Term | None:
    relation = term.args[0]
    # "Is 9/11 more than 24/7?" is arithmetic all the same, but "is A greater than B?" is not.
    return term if uses(relation, "num", "pi", "it") else None


def _over(term: Term) -> Term | None:
    """The variable may be named by dx or by the bounds."""
    body, *letters = term.args
    named = set(letters) - {ABSENT}
    return make("list", body, named.pop() if named else ABSENT) if len(named) < 2 else None


def _rounding(term: Term) -> Term | None:
    value = term.args[0]
    # "Round 2" is a stage of a match.
    return None if value.text.isdigit() else make("nearest", value, num(1))


def _where(term: Term) -> Term | None:
    asked, *conditions = term.args
    asked = asked._replace(op="ask") if asked.op == "bare" else asked
    return make("where", asked, *conditions) if _have_unknowns(*conditions) else None


def _not_nested(term: Term) -> Term | None:
    """In "the derivative of f plus the derivative of g", the first does not take in the second."""
    body = term.args[0]
    return None if body.op != term.op and uses(body, term.op) else term


def _left_over(term: Term) -> Term | None:
    """What is left after a division is its remainder, and after a subtraction its result."""
    work = term.args[0]
    return work._replace(op="mod") if work.op == "div" else work if work.op == "add" else None


def _signed(term: Term) -> Term | None:
    """The positive root of an equation is that which also meets x > 0."""
    sign, *relations = term.args
    letters = free(make("list", *relations)) - {"e"}
    if len(letters) != 1:
        return None
    return make("solve", make("unknowns"), *relations, make(sign.op, name(letters.pop()), num(0)))


def _starting(term: Term) -> Term | None:
    start, first, *rest = term.args
    return make("list", swap(first, IT, start), *rest) if uses(first, "it") else None


def _by(term: Term) -> Term | None:
    """140 reduced by a quarter is 105. Whether 3/4 reduced by 1/4 is 1/2, there is no telling."""
    whole, change = term.args
    if change.op != "div":
        return change
    return None if uses(whole, "div", "mixed", "it") else make("mul", change, whole)


def _items(term: Term) -> Term | None:
    """ "Add 3, double it" is two steps, and no list of things to add."""
    return (
        None if any(uses(item, "it") and item != IT for item in term.args[1:]) else term._replace(op="list")
    )


def _fitting(term: Term) -> Term | None:
    """ "How many 3s are in 333?" may count digits, and "how many 9s in 100?" is a riddle."""
    total, part = (arg.text for arg in term.args)
    plain = total.isdigit() and part.isdigit() and len(total + part) < 100
    divides = plain and int(part) and int(total) % int(part) == 0 and part not in total
    return term._replace(op="div") if divides else None


def _powers(term: Term) -> Term | None:
    """1^2 + 2^2 + ... + 15^2: the last base and exponent, and then those that lead."""
    (last, *bases), exponents = term.args[::2], set(term.args[1::2])
    if len(exponents) > 1 or bases != [num(n + 1) for n in range(len(bases))]:
        return None
    return make("sum", make("pow", name("k"), *exponents), name("k"), num(1), last)


def _is_matrix(value: Term, *_: Term) -> bool:
    return uses(value, "matrix", "name", "it")


_MEANINGS: dict[str, Callable[[Term], Term | None]] = {
    "some": lambda term: term._replace(op="list"),
    "styled": _styled,
    "restyled": _restyled,
    "spelt_in_base": _spelt_in_base,
    "guessed_base": _guessed_base,
    "solve": _solve,
    "holds": _holds,
    "over": _over,
    "left_over": _left_over,
    "signed": _signed,
    "starting": _starting,
    "remainder_of": lambda term: term.args[0]._replace(op="mod") if term.args[0].op == "div" else None,
    "rounding": _rounding,
    "to_base": _only_if(lambda value, base: _is_base(base, value)),
    "raised_by": lambda term: make("add", term.args[0], relative(*term.args)),
    "lowered_by": lambda term: make("add", term.args[0], make("neg", relative(*term.args))),
    "by": _by,
    "counted_share": lambda term: (
        None if is_share(term.args[0]) else make("as_percent", term._replace(op="div"))
    ),
    "unnamed": lambda term: make("solve", make("unknowns"), *term.args) if free(term) == {"n"} else None,
    "powers": _powers,
    "items": _items,
    "each": _inner_if(lambda share: share.op == "div"),
    "simplest": _inner_if(lambda step: uses(step, "simplify")),
    "fitting": _fitting,
    "share": lambda term: term._replace(op="mul") if is_share(term.args[0]) else None,
    "first": lambda term: term.args[1] if term.args[0] == num(1) else None,
    "next_prime": lambda term: make("next_prime", term.args[0]) if term.args[1] in (ABSENT, num(1)) else None,
    "divisors": lambda term: term._replace(op="factor") if free(term) else term,
    "summed": _inner_if(lambda value: value.op in ("add", "mul", "sum")),
    "converted": _inner_if(lambda value: value.op in ("to_base", "from_base", "as_percent", "as_fraction")),
    **dict.fromkeys(("ask", "bare"), _only_if(lambda value: has_work(value) or free(value))),
    "compute": _only_if(lambda value: has_work(value) or free(value) or value == IT),
    **dict.fromkeys(("simplify", "expand"), _only_if(lambda value: value.op != "num")),
    **dict.fromkeys(("given", "stated"), _only_if(_have_unknowns)),
    **dict.fromkeys(("diff", "antiderivative", "integral", "limit", "sum"), _not_nested),
    "where": _where,
    **dict.fromkeys(("maximum", "minimum", "gradient", "degree"), _only_if(lambda body, *_: free(body))),
    **dict.fromkeys(("det", "transpose", "trace", "rank", "eigenvalues"), _only_if(_is_matrix)),
}
