"""Operations on numbers and formulas."""

import math
import operator
from collections.abc import Callable
from functools import reduce

import sympy as sp

from moot_services.math.computing.guards import real, whole, within_digits
from moot_services.math.computing.outcomes import Undefined, Unsure
from moot_services.math.computing.written import SAME_NAME


def divide(top: sp.Expr, bottom: sp.Expr) -> sp.Expr:
    if bottom.is_zero or (bottom.is_number and not bottom.is_Rational and bottom.equals(0)):
        raise Undefined("It divides by zero.")
    return top / bottom


def power(base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
    if isinstance(base, sp.MatrixBase):
        return base ** whole(exponent)
    if base.is_zero and exponent.is_zero:
        raise Unsure("Whether 0^0 is 1 or undefined is a matter of convention.")
    if exponent.is_Rational:
        size = sum(math.log10(max(abs(part.p), part.q)) for part in base.atoms(sp.Rational))
        within_digits(size * abs(exponent))
        # The cube root of -8 is -2 to everyone but a computer algebra system.
        if base.is_number and base.is_negative and exponent.q % 2:
            return (-1) ** exponent.p * (-base) ** exponent
    return base**exponent


def factorial(value: sp.Expr) -> sp.Expr:
    if value.is_number:
        within_digits(whole(value, 0) * sp.Float(math.log10(int(value) or 1) - 0.4))
    return sp.factorial(value)


def nearest(value: sp.Expr, unit: sp.Expr) -> sp.Expr:
    """Halves go away from zero, as taught in school."""
    steps = sp.floor(abs(divide(real(value), real(unit))) + sp.S.Half)
    return sp.sign(value) * whole(steps) * abs(unit)


def magnitude(value: sp.Expr) -> int:
    """The power of ten of the first digit."""
    if real(value).is_zero:
        return 0
    guess = int(sp.floor(sp.log(abs(value).evalf(30), 10).evalf(30)))
    return next(
        n for n in (guess + 1, guess, guess - 1) if abs(value) >= power(sp.Integer(10), sp.Integer(n))
    )


def rounded(value: sp.Expr, places: sp.Expr) -> sp.Expr:
    return nearest(value, power(sp.Integer(10), sp.Integer(-whole(places))))


def significant(value: sp.Expr, figures: sp.Expr) -> sp.Expr:
    return rounded(value, sp.Integer(whole(figures, 1) - 1 - magnitude(value)))


def logarithm(value: sp.Expr, base: sp.Expr) -> sp.Expr:
    if base.is_number and not (base.is_positive and base != 1):
        raise Undefined("The base of a logarithm must be positive, and not 1.")
    result = sp.log(value, base)
    if value.is_Rational and base.is_Rational and value > 0:
        guess = sp.Rational(result.evalf(30)).limit_denominator(100)
        if abs(guess.p) < 10_000 and base**guess.p == value**guess.q:
            return guess
    return result


def change(old: sp.Expr, new: sp.Expr) -> sp.Expr:
    return divide(new - old, abs(old))


OPERATIONS: dict[str, Callable[..., sp.Basic]] = {
    "pi": lambda: sp.pi,
    "e": lambda: sp.E,
    "i": lambda: sp.I,
    "infinity": lambda: sp.oo,
    "add": lambda *terms: reduce(operator.add, terms),
    "mul": lambda *factors: reduce(operator.mul, factors),
    "mixed": operator.add,
    "neg": operator.neg,
    "div": divide,
    "pow": power,
    "percent": lambda value: value / 100,
    "degrees": lambda value: value * sp.pi / 180,
    "sqrt": lambda value: power(value, sp.S.Half),
    "cbrt": lambda value: power(value, sp.Rational(1, 3)),
    "root": lambda value, index: power(value, divide(sp.S.One, index)),
    "abs": lambda value: value.norm() if isinstance(value, sp.MatrixBase) else sp.Abs(value),
    "difference": lambda first, second: sp.Abs(first - second),
    "change": change,
    "decrease": lambda old, new: -change(old, new),
    "ln": sp.log,
    "log": logarithm,
    "log10": lambda value: logarithm(value, sp.Integer(10)),
    "log2": lambda value: logarithm(value, sp.Integer(2)),
    "factorial": factorial,
    "factorial2": lambda value: sp.factorial2(whole(value, 0)),
    "max": sp.Max,
    "min": sp.Min,
    "nearest": nearest,
    "round": rounded,
    "significant": significant,
}
OPERATIONS |= dict.fromkeys(
    (
        "money",
        "radians",
        "as_percent",
        "as_fraction",
        "as_decimal",
        "as_mixed",
        "as_scientific",
        "as_degrees",
    ),
    lambda value: value,
)
OPERATIONS |= {each.__name__: each for each in (*SAME_NAME, sp.exp, sp.conjugate)}
