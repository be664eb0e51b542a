"""Derivatives, integrals, limits, sums and series, each checked by another method where SymPy may slip."""

from collections.abc import Callable

import mpmath
import sympy as sp
from sympy.calculus.util import function_range

from moot_services.math.computing.checks import agree, close, number, require, samples
from moot_services.math.computing.guards import whole, within_items
from moot_services.math.computing.outcomes import Undefined, Unsure

_ADDED_ONE_BY_ONE = 1000
_AS_GOOD_AS_INFINITE = 20
"""Quadrature makes only about 40 of the slowly diverging integral of 1/x."""


def _derivative(value: sp.Expr, variable: sp.Symbol, order: sp.Expr) -> sp.Expr:
    if value.is_Symbol and value != variable:
        raise Unsure(f"Nothing says how {value} depends on {variable}.")
    result = sp.diff(value, variable, whole(order, 0))
    if result.is_polynomial():
        return sp.expand(result) if value == sp.expand(value) else result
    return min(result, sp.factor(result), key=sp.count_ops) if result.is_rational_function() else result


def _antiderivative(value: sp.Expr, variable: sp.Symbol) -> sp.Expr:
    result = sp.integrate(value, variable)
    if result.has(sp.Integral):
        raise Unsure("SymPy found no closed form for the integral.")
    # The integral of 1/x is ln|x|: SymPy leaves the bars out.
    logs = {log for log in result.atoms(sp.log) if not log.args[0].is_nonnegative and not value.has(sp.log)}
    require(agree(value, sp.diff(result, variable)))
    return result.xreplace({log: sp.log(sp.Abs(log.args[0])) for log in logs if not result.has(sp.I)})


def _integral(value: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    result = sp.integrate(value, (variable, low, high))
    if result.has(sp.Integral):
        raise Unsure("SymPy found no closed form for the integral.")
    if result is sp.nan or isinstance(result, sp.AccumBounds):
        raise Undefined("The integral does not converge.")
    if value.is_polynomial(variable):
        return result
    at = next(samples(sp.Integral(value, (variable, low, high))))
    area = _quadrature(value.subs(at), variable, low.subs(at), high.subs(at))
    if result in (sp.oo, -sp.oo):
        require(sp.re(area) * sp.sign(result) > _AS_GOOD_AS_INFINITE)
    else:
        expected = number(result, at)
        require(expected is not None and close(expected, area, 1e-4))
    return result


def _area(value: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    """Where the curve dips below the axis, some mean the signed area and some the whole."""
    result = _integral(value, variable, low, high)
    if not result.free_symbols:
        signed, unsigned = (_quadrature(height, variable, low, high) for height in (value, abs(value)))
        if result.is_negative or not close(signed, unsigned, 1e-9):
            raise Unsure("The curve goes below the axis, so its area can be meant in two ways.")
    return result


def _quadrature(value: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr) -> sp.Expr:
    def height(point: mpmath.mpf) -> mpmath.mpc:
        return mpmath.mpmathify(number(value, {variable: sp.Float(point, 20)}, 20) or 0)

    ends = [mpmath.mpf(float(end)) for end in (low, high)]
    points = mpmath.linspace(*ends, 5) if all(map(mpmath.isfinite, ends)) else ends
    area = mpmath.mpc(mpmath.quad(height, points, maxdegree=5))
    return sp.Float(area.real) + sp.I * sp.Float(area.imag)


def _limit(value: sp.Expr, variable: sp.Symbol, point: sp.Expr, side: int | None) -> sp.Expr:
    sides = [side] if side else [-sp.sign(point)] if point.is_infinite else [1, -1]
    # sqrt(x) has only the one side at 0.
    sides = [side for side in sides if _is_real_on(value, variable, point, side)] or sides
    results = [sp.limit(value, variable, point, "+" if side > 0 else "-") for side in sides]
    if any(isinstance(result, sp.AccumBounds) for result in results):
        raise Undefined("The limit does not exist: the function oscillates.")
    for result, each in zip(results, sides, strict=True):
        require(_approaches(_approach(value, variable, point, each), result.subs(next(samples(result)))))
    if results[0] != results[-1]:
        raise Undefined("The limit does not exist: the limits from above and from below differ.")
    return results[0]


def _approach(value: sp.Expr, variable: sp.Symbol, point: sp.Expr, side: int) -> list[sp.Expr | None]:
    gaps = [sp.Rational(side, 10**power) for power in (3, 6, 12)]
    steps = [
        value.subs(variable, sp.Float(-1 / gap, 150) if point.is_infinite else point + sp.Float(gap, 150))
        for gap in gaps
    ]
    return [number(step, next(samples(step)), 150) for step in steps]


def _is_real_on(value: sp.Expr, variable: sp.Symbol, point: sp.Expr, side: int) -> bool:
    return all(step is not None and step.is_real for step in _approach(value, variable, point, side))


def _approaches(values: list[sp.Expr | None], limit: sp.Expr) -> bool:
    far, _, near = values
    if far is None or near is None:
        return False
    if limit in (sp.oo, -sp.oo):
        return bool(near.is_real and far.is_real and near * sp.sign(limit) > far * sp.sign(limit))
    target = number(limit)
    return target is not None and (
        close(near, target, 1e-9) or bool(abs(near - target) < abs(far - target) / 3)
    )


def _accumulated(combine: type[sp.Expr], symbolic: type[sp.Expr]) -> Callable[..., sp.Expr]:
    def directly(value: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr) -> sp.Expr:
        within_items(whole(high) - whole(low))
        return combine(*(value.xreplace({variable: sp.Integer(n)}) for n in range(int(low), int(high) + 1)))

    def accumulated(value: sp.Expr, variable: sp.Symbol, low: sp.Expr, high: sp.Expr) -> sp.Expr:
        if high.is_number and high.is_finite:
            whole(high, whole(low))
            if high - low <= _ADDED_ONE_BY_ONE or not (combine is sp.Add and value.is_polynomial(variable)):
                return directly(value, variable, low, high)
        result = symbolic(value, (variable, low, high)).doit()
        if high is sp.oo:
            return _infinite(result, lambda count: directly(value.evalf(30), variable, low, low + count))
        for size in (11, 16) if high.free_symbols or low.free_symbols else ():
            at = dict.fromkeys(low.free_symbols, 1) | dict.fromkeys(high.free_symbols, size)
            require(agree(directly(value.subs(at), variable, low.subs(at), high.subs(at)), result.subs(at)))
        return sp.factor(result)

    return accumulated


def _infinite(result: sp.Expr, partial: Callable[[int], sp.Expr]) -> sp.Expr:
    if result.has(sp.Sum, sp.Product, sp.Piecewise):
        raise Unsure("SymPy found no closed form for the series.")
    require(_approaches([number(partial(count)) for count in (4, 4, 150)], result))
    return result


def _series(value: sp.Expr, variable: sp.Symbol, point: sp.Expr, degree: sp.Expr) -> sp.Expr:
    around = sp.series(value.subs(variable, variable + point), variable, 0, whole(degree, 0) + 1).removeO()
    return around.subs(variable, variable - point)


def _leading_terms(value: sp.Expr, variable: sp.Symbol, point: sp.Expr, count: sp.Expr) -> sp.Expr:
    terms = sp.expand(_series(value.subs(variable, variable + point), variable, sp.S.Zero, 2 * count + 2))
    ascending = sorted(sp.Add.make_args(terms), key=lambda term: term.as_coeff_exponent(variable)[1])
    if len(ascending) < whole(count, 1):
        raise Unsure("The series has fewer terms than that, or they lie far apart.")
    return sp.Add(*ascending[: int(count)]).subs(variable, variable - point)


def _tangent(value: sp.Expr, variable: sp.Symbol, point: sp.Expr) -> sp.Expr:
    slope = sp.diff(value, variable).subs(variable, point)
    return sp.expand(value.subs(variable, point) + slope * (variable - point))


def _extreme(sign: int) -> Callable[[sp.Expr, sp.Symbol], sp.Expr]:
    def extreme(value: sp.Expr, variable: sp.Symbol) -> sp.Expr:
        values = function_range(sign * value, variable, sp.S.Reals)
        if values.contains(values.sup) is not sp.true:
            raise Unsure("The function never reaches such a value.")
        heights = [number(sign * value, at) for at in samples(value)]
        require(all(height <= values.sup for height in heights if height is not None and height.is_real))
        return sign * values.sup

    return extreme


OPERATIONS: dict[str, Callable[..., sp.Basic | int | None]] = {
    "absent": lambda: None,
    "above": lambda: 1,
    "below": lambda: -1,
    "diff": _derivative,
    "gradient": lambda value: sp.ImmutableMatrix(
        [value.diff(s) for s in sorted(value.free_symbols, key=str)]
    ),
    "antiderivative": _antiderivative,
    "integral": _integral,
    "area": _area,
    "limit": _limit,
    "sum": _accumulated(sp.Add, sp.Sum),
    "product": _accumulated(sp.Mul, sp.Product),
    "series": _series,
    "leading_terms": _leading_terms,
    "tangent": _tangent,
    "maximum": _extreme(1),
    "minimum": _extreme(-1),
    "at": lambda value, variable, point: value.subs(variable, point),
}
