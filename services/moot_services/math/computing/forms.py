"""Writes a value in the form that was asked for, or in the one that suits the question."""

import math
import string
from collections.abc import Callable
from dataclasses import replace

import sympy as sp

from moot_services.math.computing import algebra, arithmetic, integers
from moot_services.math.computing.build import build, radix
from moot_services.math.computing.checks import number
from moot_services.math.computing.guards import real, whole
from moot_services.math.computing.outcomes import Answer, Unsure
from moot_services.math.computing.written import decimal_of, term_of
from moot_services.math.notation import write
from moot_services.math.tree import Term, free, is_rate, make, num, uses, walk

_FIGURES = sp.Integer(12)


def present(term: Term) -> Answer:
    if term.op == "add" and is_rate(term):
        term = make("as_percent", term)
    if term.op in FORMS:
        return FORMS[term.op](term)
    value = build(term)
    if isinstance(value, sp.Tuple):
        items = [shown(item, term) for item in value]
        text = ", ".join(item.text for item in items) or "none"
        return Answer(text, [item.data for item in items], term, equal=False)
    if term.op != "factor" and isinstance(value, sp.Expr) and not isinstance(value, sp.MatrixBase):
        plain = term.op in ("add", "mul", "div", "pow", "neg") and not uses(term, "diff", "factor")
        value = algebra.simplify(value) if plain or (value.is_number and value.is_finite) else value
    return _in_currency(shown(value, term), value, term)


def shown(value: sp.Basic, question: Term) -> Answer:
    """A decimal for those who wrote decimals, and a fraction for those who wrote fractions."""
    decimal = decimal_of(value)
    if decimal and not value.is_Integer and _likes_decimals(question, decimal):
        return _answer(decimal)
    term = term_of(value)
    data = str(value.tolist() if isinstance(value, sp.MatrixBase) else value)
    notes = () if question.op == "as_fraction" else _size(value, write(term))
    return Answer(
        write(term), data, term, notes, equal=question.op not in ("at", "tangent", "maximum", "minimum")
    )


def _answer(term: Term, *notes: str) -> Answer:
    return Answer(write(term), write(term), term, notes)


def _likes_decimals(question: Term, decimal: Term) -> bool:
    if question.op in ("as_fraction", "simplify"):
        return False
    parts = list(walk(question))
    if uses(question, "percent", "money") or any(not p.text.isdigit() for p in parts if p.op == "num"):
        return True
    fractions = any(part.op in ("div", "mixed") for part in parts[1:])
    return not fractions and not uses(question, "name", "degrees") and len(write(decimal)) < 16


def _size(value: sp.Basic, text: str) -> tuple[str, ...]:
    if not getattr(value, "is_number", False) or value.is_Integer or not value.is_real:
        return ()
    sign, decimal = approximately(value)
    return (f"{text} {sign} {decimal}",)


def approximately(value: sp.Expr) -> tuple[str, str]:
    """`=` or `≈`, and the decimal digits."""
    close = number(value)
    if close is None or not close.is_real:
        raise Unsure("That has no decimal value.")
    if not value.is_zero and not 1e-9 < abs(close) < 1e15:
        return "≈", str(close.evalf(int(_FIGURES)))
    near = arithmetic.significant(value if value.is_Rational else sp.Rational(close), _FIGURES)
    return "=" if near == value else "≈", write(decimal_of(near) or num(0))


def _in_currency(answer: Answer, value: sp.Basic, question: Term) -> Answer:
    signs = {part.text for part in walk(question) if part.op == "money"}
    if len(signs) > 1:
        raise Unsure("The amounts are in different currencies.")
    if not signs or _money_power(question) != 1 or not value.is_Rational:
        return answer
    cents = arithmetic.rounded(value, sp.Integer(2))
    amount = decimal_of(abs(cents), 0 if value.is_Integer else 2) or num(0)
    term = Term("money", (amount,), signs.pop())
    term = make("neg", term) if cents < 0 else term
    if cents == value:
        return Answer(write(term), answer.data, term)
    note = f"That is exactly {answer.text}, here rounded to 2 decimal places."
    return Answer(write(term), str(write(decimal_of(cents) or num(0))), term, (note,), equal=False)


def _money_power(term: Term) -> int:
    powers = [_money_power(arg) for arg in term.args]
    match term.op:
        case "money":
            return 1
        case "mul":
            return sum(powers)
        case "div":
            return powers[0] - powers[1]
        case "add" | "neg" | "difference" | "max" | "min":
            return max(powers)
    return 0


def _rounded(term: Term) -> Answer:
    value = build(term)
    places = whole(build(term.args[1])) if term.op == "round" else 0
    if term.op == "significant":
        places = whole(build(term.args[1])) - 1 - arithmetic.magnitude(value)
    return _answer(decimal_of(value, places) or term_of(value))


def _as_decimal(term: Term) -> Answer:
    value = real(build(term))
    if decimal := decimal_of(value):
        return _answer(decimal)
    digits = approximately(value)[1]
    note = f"The digits never end; this is rounded to {_FIGURES} significant figures."
    return Answer(digits, digits, term_of(value), (note,), equal=False)


def _scaled(op: str, factor: sp.Expr) -> Callable[[Term], Answer]:
    def scaled(term: Term) -> Answer:
        value = sp.simplify(real(build(term)) * factor)
        if decimal := decimal_of(value):
            return _answer(make(op, decimal) if value >= 0 else make("neg", make(op, *decimal.args)))
        exact = make(op, term_of(value))
        digits = write(decimal_of(arithmetic.significant(value, sp.Integer(6))) or num(0)) + write(exact)[-1]
        return Answer(digits, digits, exact, (f"That is exactly {write(exact)}, here rounded.",), equal=False)

    return scaled


def _as_mixed(term: Term) -> Answer:
    value = build(term)
    if not value.is_Rational or abs(value) < 1 or value.is_Integer:
        return shown(value, make("as_fraction"))
    mixed = make("mixed", num(abs(value.p) // value.q), term_of(abs(value) % 1))
    return Answer("-" * bool(value < 0) + write(mixed), str(value), term_of(value))


def _as_scientific(term: Term) -> Answer:
    value = build(term)
    exponent = sp.Integer(arithmetic.magnitude(value))
    digits = _as_decimal(term_of(value / 10**exponent))
    text = f"{digits.text} × 10^{exponent}"
    return replace(digits, text=text, data=f"{digits.text}e{exponent}", term=term_of(value))


def _in_base(term: Term) -> Answer:
    value, base = whole(build(term if term.op == "in_base" else term.args[0])), radix(term.args[1])
    figures = string.digits + string.ascii_lowercase
    digits = "".join(figures[digit] for digit in sp.ntheory.digits(abs(value), base)[1:])
    numeral = Term("digits", text=digits)
    same = make("from_base", make("neg", numeral) if value < 0 else numeral, num(base))
    text = "-" * (value < 0) + digits
    return Answer(text, text, same if base != 10 else term_of(sp.Integer(value)))


def product_of_primes(value: sp.Expr) -> Term:
    factors = integers.factors(value).items()
    return make("mul", *(num(p) if n == 1 else make("pow", num(p), num(n)) for p, n in factors))


def _factored(term: Term) -> Answer:
    if free(term):
        return shown(build(make("factor", *term.args)), term)
    product = product_of_primes(build(term.args[0]))
    return Answer(write(product), write(product).replace(" × ", "*").replace("^", "**"), product)


def _prime_factors(term: Term) -> Answer:
    value = build(term.args[0])
    primes = [str(prime) for prime in integers.factors(value)]
    return Answer(", ".join(primes), primes, term, (f"{value} = {write(product_of_primes(value))}",), False)


def _last_digits(term: Term) -> Answer:
    digits = str(build(term)).zfill(whole(build(term.args[1])))
    return Answer(digits, digits, num(int(digits)))


def _long_division(term: Term) -> Answer:
    quotient, rest = (shown(build(make(op, *term.args)), term) for op in ("quotient", "mod"))
    return Answer(f"{quotient.text} remainder {rest.text}", [quotient.data, rest.data], equal=False)


def _ratio(term: Term) -> Answer:
    values = [build(arg) for arg in term.args]
    wholes = [whole(value * math.lcm(*(whole(sp.denom(each)) for each in values)), 1) for value in values]
    text = ":".join(str(value // math.gcd(*wholes)) for value in wholes)
    return Answer(text, text)


def _antiderivative(term: Term) -> Answer:
    answer = shown(build(term), term)
    return replace(answer, text=answer.text + " + C")


def _series(term: Term) -> Answer:
    value, variable, point = build(term), build(term.args[1]), build(term.args[2])
    terms = sorted(sp.Add.make_args(value), key=lambda each: each.as_coeff_exponent(variable - point)[1])
    ascending = make("add", *map(term_of, terms))
    return Answer(write(ascending), str(value), ascending, equal=False)


FORMS: dict[str, Callable[[Term], Answer]] = {
    **dict.fromkeys(("round", "nearest", "significant"), _rounded),
    **dict.fromkeys(("as_percent", "change", "decrease"), _scaled("percent", sp.Integer(100))),
    **dict.fromkeys(("in_base", "to_base"), _in_base),
    **dict.fromkeys(("factor", "prime_factorization"), _factored),
    "as_degrees": _scaled("degrees", 180 / sp.pi),
    "as_decimal": _as_decimal,
    "as_mixed": _as_mixed,
    "as_scientific": _as_scientific,
    "prime_factors": _prime_factors,
    "last_digits": _last_digits,
    "long_division": _long_division,
    "ratio": _ratio,
    "antiderivative": _antiderivative,
    **dict.fromkeys(("series", "leading_terms"), _series),
}
