"""Builds the SymPy value of a tree."""

from fractions import Fraction

import sympy as sp

from moot_services.math.computing import algebra, arithmetic, calculus, integers
from moot_services.math.computing.guards import whole
from moot_services.math.computing.outcomes import Undefined, Unsure
from moot_services.math.tree import Term

OPERATIONS = {**arithmetic.OPERATIONS, **integers.OPERATIONS, **algebra.OPERATIONS, **calculus.OPERATIONS}
_TAKE_LISTS = ("count", "total", "largest", "smallest")


def build(term: Term, base: int = 10) -> sp.Basic:
    match term.op:
        case "num" | "digits":
            return _numeral(term.text, base)
        case "name":
            return sp.Symbol(term.text, real=True)
        case "positive":
            return sp.Symbol(term.text, positive=True)
        case "from_base" | "in_base":
            return build(term.args[0], radix(term.args[1]))
        case "mod" | "last_digits" if (remainder := _power_remainder(term, base)) is not None:
            return remainder
        case op if op not in OPERATIONS:
            raise Unsure("That cannot be part of a larger calculation.")
    args = [build(arg, base) for arg in term.args]
    if term.op not in _TAKE_LISTS and any(isinstance(arg, sp.Tuple) for arg in args):
        raise Unsure("A list cannot be part of a larger calculation.")
    value = OPERATIONS[term.op](*args)
    if isinstance(value, sp.Basic) and value.has(sp.zoo, sp.nan):
        raise Undefined("The expression has no value there.")
    return sp.Integer(value) if isinstance(value, int) else value


def radix(term: Term) -> int:
    base = whole(build(term), 2)
    if base > 36:
        raise Unsure("Bases run from 2 to 36.")
    return base


def _numeral(text: str, base: int) -> sp.Rational:
    if base == 10:
        value = Fraction(text)
    else:
        integer, _, fraction = text.partition(".")
        value = Fraction(int(integer + fraction, base), base ** len(fraction))
    return sp.Rational(value.numerator, value.denominator)


def _power_remainder(term: Term, base: int) -> sp.Integer | None:
    """The remainder of a power, without the power, which may be far past the caps."""
    if term.args[0].op != "pow":
        return None
    number, exponent, modulus = (build(arg, base) for arg in (*term.args[0].args, term.args[1]))
    if not all(value.is_Integer and value > 0 for value in (number, exponent, modulus)):
        return None
    if term.op == "last_digits":
        modulus = arithmetic.power(sp.Integer(10), modulus)
    return sp.Integer(pow(int(number), int(exponent), int(modulus)))
