"""Rewrites of a formula, and matrices. A rewrite must agree numerically with what it came from."""

from collections.abc import Callable

import sympy as sp

from moot_services.math.computing.checks import agree, require
from moot_services.math.computing.outcomes import Undefined, Unsure


def _checked(rewrite: Callable[[sp.Expr], sp.Expr]) -> Callable[[sp.Expr], sp.Expr]:
    def checked(value: sp.Expr) -> sp.Expr:
        if isinstance(value, sp.MatrixBase):
            return value.applyfunc(checked)
        result = rewrite(value)
        require(agree(value, result))
        return result

    return checked


def _simplest(value: sp.Expr) -> sp.Expr:
    if value.is_Rational or (value.free_symbols and value.is_polynomial()):
        return sp.expand(value)
    if value.is_number:
        return min(sp.expand(sp.radsimp(value), log=False), sp.simplify(value), key=_awkwardness)
    simple = sp.simplify(value)
    return min(simple, sp.factor(simple), sp.cancel(simple), key=sp.count_ops)


def _awkwardness(value: sp.Expr) -> tuple[bool, int]:
    return not sp.denom(value).is_Rational, sp.count_ops(value)


def _expanded(value: sp.Expr) -> sp.Expr:
    return sp.expand(value, trig=True, power_exp=False)


def polynomial(value: sp.Expr) -> sp.Poly:
    if len(value.free_symbols) != 1:
        raise Unsure("That needs a polynomial in one variable.")
    return sp.Poly(value, *value.free_symbols)


def _completed_square(value: sp.Expr) -> sp.Expr:
    quadratic = polynomial(value)
    if quadratic.degree() != 2:
        raise Unsure("That needs a quadratic.")
    a, b, c = quadratic.all_coeffs()
    return a * (quadratic.gen + b / (2 * a)) ** 2 + c - b**2 / (4 * a)


def _coefficient(value: sp.Expr, monomial: sp.Expr) -> sp.Expr:
    variables = monomial.free_symbols or value.free_symbols
    return sp.Poly(value, *sorted(variables, key=str)).coeff_monomial(monomial)


def _inverse_function(value: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    result = sp.Dummy(real=True)
    found = sp.solve(value - result, variable)
    if len(found) != 1:
        raise Unsure("The function has no single inverse.")
    inverse = found[0].subs(result, variable)
    require(agree(inverse.subs(variable, value), variable))
    return inverse


def _matrix(value: sp.Basic, *, square: bool = False) -> sp.ImmutableMatrix:
    if not isinstance(value, sp.MatrixBase):
        raise Unsure("That needs a matrix.")
    if square and not value.is_square:
        raise Undefined("The matrix is not square.")
    return value


def _inverse(value: sp.Basic) -> sp.Basic:
    if getattr(value, "is_Rational", False):
        return 1 / value
    if sp.simplify(_matrix(value, square=True).det()) == 0:
        raise Undefined("The determinant is 0, so the matrix has no inverse.")
    return value.inv()


def _eigenvalues(value: sp.Basic) -> sp.Tuple:
    return sp.Tuple(*sorted(_matrix(value, square=True).eigenvals(multiple=True), key=sp.default_sort_key))


def _eigenvectors(value: sp.Basic) -> sp.Tuple:
    spaces = _matrix(value, square=True).eigenvects()
    return sp.Tuple(*(vector for _, _, vectors in spaces for vector in vectors))


simplify = _checked(_simplest)

OPERATIONS: dict[str, Callable[..., sp.Basic | int]] = {
    "simplify": simplify,
    "expand": _checked(_expanded),
    "factor": _checked(sp.factor),
    "apart": _checked(sp.apart),
    "complete_square": _checked(_completed_square),
    "coefficient": _coefficient,
    "degree": lambda value: polynomial(value).degree(),
    "discriminant": lambda value: polynomial(value).discriminant(),
    "inverse_function": _inverse_function,
    "row": lambda *entries: sp.ImmutableMatrix(len(entries), 1, list(entries)),
    "matrix": lambda *rows: sp.ImmutableMatrix([list(row) for row in rows]),
    "det": lambda value: _matrix(value, square=True).det(),
    "inverse": _inverse,
    "transpose": lambda value: _matrix(value).T,
    "trace": lambda value: _matrix(value, square=True).trace(),
    "rank": lambda value: _matrix(value).rank(simplify=True),
    "reduced_row_echelon_form": lambda value: _matrix(value).rref(simplify=True)[0],
    "null_space_basis": lambda value: sp.Tuple(*_matrix(value).nullspace(simplify=True)),
    "characteristic_polynomial": lambda value: (
        sp.eye(_matrix(value, square=True).rows) * sp.Symbol("lambda", real=True) - value
    ).det(),
    "eigenvalues": _eigenvalues,
    "eigenvectors": _eigenvectors,
    "dot_product": lambda first, second: _matrix(first).dot(_matrix(second)),
    "cross_product": lambda first, second: _matrix(first).cross(_matrix(second)),
}
