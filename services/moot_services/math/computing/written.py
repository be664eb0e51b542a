"""Turns a SymPy result into a tree. What has no place in one, like an unworked integral, is refused."""

import sympy as sp

from moot_services.math.computing.outcomes import TooLarge, Unsure
from moot_services.math.tree import Term, make, name, num

_CONSTANTS = {sp.pi: Term("pi"), sp.E: Term("e"), sp.I: Term("i"), sp.oo: Term("infinity")}
SAME_NAME = (
    *(sp.sin, sp.cos, sp.tan, sp.sec, sp.csc, sp.cot, sp.asin, sp.acos, sp.atan),
    *(sp.sinh, sp.cosh, sp.tanh, sp.asinh, sp.acosh, sp.atanh),
    *(sp.floor, sp.ceiling, sp.gamma, sp.erf, sp.sign),
)
"""The functions that a tree calls what SymPy does, both in a question and in a result."""
_FUNCTIONS = {sp.log: "ln", sp.Abs: "abs"} | {each: each.__name__ for each in (*SAME_NAME, sp.factorial)}
_LONGEST_BITS = 400_000
"""Past any answer that may be shown. Writing a number out takes time quadratic in its length."""


def term_of(value: sp.Basic) -> Term:
    if isinstance(value, sp.MatrixBase):
        rows = [make("row", *map(term_of, row)) for row in value.tolist()]
        return make("row", *map(term_of, value)) if value.cols == 1 else make("matrix", *rows)
    if not isinstance(value, sp.Expr):
        raise Unsure("The result is not a formula.")
    if value in _CONSTANTS:
        return _CONSTANTS[value]
    if value.is_Symbol:
        return name(value.name)
    if value.is_Add:
        return make("add", *map(term_of, value.as_ordered_terms()))
    if value.is_Mul or value.is_Rational or value is -sp.oo or (value.is_Pow and _is_reciprocal(value)):
        return _product(value)
    if value.is_Pow or isinstance(value, sp.exp):
        base, exponent = map(term_of, value.args if value.is_Pow else (sp.E, value.exp))
        return make("sqrt", base) if value.exp == sp.S.Half else make("pow", base, exponent)
    if value.func in _FUNCTIONS:
        return make(_FUNCTIONS[value.func], *map(term_of, value.args))
    raise Unsure("SymPy found no closed form.")


def _is_reciprocal(power: sp.Pow) -> bool:
    return bool(power.exp.is_Rational and power.exp < 0)


def _product(value: sp.Expr) -> Term:
    coefficient, rest = value.as_coeff_Mul()
    if not coefficient.is_Rational:
        if value is not -sp.oo:
            raise Unsure("The result is not exact.")
        return make("neg", Term("infinity"))
    top = [_integer(abs(coefficient.p))] if abs(coefficient.p) != 1 else []
    bottom = [_integer(coefficient.q)] if coefficient.q != 1 else []
    for factor in rest.as_ordered_factors() if rest != 1 else ():
        if factor.is_Pow and _is_reciprocal(factor):
            bottom.append(term_of(factor.base**-factor.exp))
        else:
            top.append(term_of(factor))
    term = make("div", _joined(top), _joined(bottom)) if bottom else _joined(top)
    return make("neg", term) if coefficient < 0 else term


def _joined(factors: list[Term]) -> Term:
    return make("mul", *factors) if len(factors) > 1 else factors[0] if factors else num(1)


def _integer(value: int) -> Term:
    if value.bit_length() > _LONGEST_BITS:
        raise TooLarge(f"The result has about {value.bit_length() * 0.30103:,.0f} digits, too many to show.")
    return num(value)


def decimal_of(value: sp.Expr, places: int | None = None) -> Term | None:
    """None unless its decimal digits come to an end."""
    if not getattr(value, "is_Rational", False):
        return None
    twos, fives = sp.multiplicity(2, value.q), sp.multiplicity(5, value.q)
    if 2**twos * 5**fives != value.q:
        return None
    places = max(twos, fives, places or 0)
    digits = _integer(abs(value.p) * 10**places // value.q).text.zfill(places + 1)
    term = num(f"{digits[:-places]}.{digits[-places:]}" if places else digits)
    return make("neg", term) if value < 0 else term
