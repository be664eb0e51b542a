"""Numerical checks, which share none of the symbolic methods whose results they test."""

from collections.abc import Iterator

import sympy as sp

from moot_services.math.computing.outcomes import Unsure

_POINTS = [sp.Rational(*pair) for pair in ((37, 101), (173, 97), (-59, 83), (419, 67), (-311, 103), (71, 89))]


def number(value: sp.Expr, at: dict[sp.Symbol, sp.Expr] | None = None, digits: int = 40) -> sp.Expr | None:
    """None where it has no finite value."""
    result = value.xreplace({symbol: point.evalf(digits) for symbol, point in (at or {}).items()}).evalf(
        digits
    )
    parts = result.as_real_imag() if result.is_number else ()
    return result if parts and all(part.is_Number and part.is_finite for part in parts) else None


def close(first: sp.Expr, second: sp.Expr, tolerance: float = 1e-20) -> bool:
    return bool(abs(first - second) <= tolerance * max(1, abs(first), abs(second)))


def samples(*values: sp.Expr) -> Iterator[dict[sp.Symbol, sp.Expr]]:
    symbols = sorted(set().union(*(value.free_symbols for value in values)), key=str)
    for start in range(len(_POINTS) if symbols else 1):
        points = (_POINTS[(start + index) % len(_POINTS)] + sp.Rational(index, 53) for index in range(999))
        yield {s: abs(point) if s.is_positive else point for s, point in zip(symbols, points, strict=False)}


def agree(original: sp.Expr, result: sp.Expr) -> bool:
    """Whether they are equal at sample points: those where the original is real, if there are any."""
    if original == result:
        return True
    pairs = [(number(original, at), number(result, at)) for at in samples(original, result)]
    defined = [(first, second) for first, second in pairs if first is not None]
    chosen = [pair for pair in defined if pair[0].is_real] or defined
    return bool(chosen) and all(second is not None and close(first, second) for first, second in chosen)


def require(passed: bool) -> None:
    if not passed:
        raise Unsure("SymPy's result did not pass a numerical check.")
