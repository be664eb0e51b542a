"""Finds the solutions of equations, and keeps those that pass being substituted back."""

import itertools
import math
from collections.abc import Sequence

import sympy as sp

from moot_services.math.computing.build import build
from moot_services.math.computing.checks import agree, close, number, require
from moot_services.math.computing.outcomes import Undefined, Unsure
from moot_services.math.computing.scope import substitute
from moot_services.math.computing.verdicts import holds
from moot_services.math.computing.written import term_of
from moot_services.math.tree import Term, free, name, walk

Solution = dict[str, sp.Expr]
_GRID = sorted(sign * 1.7**step for sign in (-1, 1) for step in range(-3, 9))
_INEQUALITIES = {"lt": sp.Lt, "le": sp.Le, "gt": sp.Gt, "ge": sp.Ge}


def gap(relation: Term) -> sp.Expr:
    return build(relation.args[0]) - build(relation.args[1])


def satisfies(relations: Sequence[Term], solution: Solution) -> bool:
    """Substitutes into the question as it was asked: SymPy would have cancelled x/x before x is 0."""
    for relation in relations:
        for letter, value in solution.items():
            relation = substitute(relation, letter, term_of(value))
        try:
            if not (agree(*map(build, relation.args)) if relation.op == "eq" else holds(relation)):
                return False
        except Undefined:
            return False
    return True


def solve_system(relations: Sequence[Term], letters: Sequence[str]) -> list[Solution]:
    gaps = [gap(relation) for relation in relations if relation.op == "eq"]
    symbols = [build(name(letter)) for letter in letters]
    # `solve` gives only some solutions of periodic equations, and says nothing of the rest.
    if not gaps or any(part.has(*symbols) for each in gaps for part in each.atoms(sp.sin, sp.cos, sp.tan)):
        raise Unsure("SymPy cannot be relied on to find every solution of that.")
    found = [{s.name: value for s, value in each.items()} for each in sp.solve(gaps, symbols, dict=True)]
    if not found and not (all(each.is_polynomial() for each in gaps) and sp.groebner(gaps, *symbols) == [1]):
        raise Unsure("SymPy found no solution, and no proof that there is none.")
    kept = [solution for solution in found if satisfies(relations, solution)]
    require(bool(kept) or not found)
    return kept


def solution_set(relations: Sequence[Term], letter: str) -> sp.Set:
    """Of relations in one real unknown."""
    symbol = build(name(letter))
    result = sp.S.Reals
    for relation in sorted(relations, key=lambda relation: relation.op == "eq"):
        difference = gap(relation)
        if any(
            power.exp.is_Rational and power.exp.q % 2 and power.exp.q > 1 and power.has(symbol)
            for power in difference.atoms(sp.Pow)
        ):
            raise Unsure("SymPy would miss the negative solutions of an odd root.")
        if relation.op in _INEQUALITIES:
            if any(part.has(symbol) for part in difference.atoms(sp.sin, sp.cos, sp.tan)):
                raise Unsure("SymPy solves a periodic inequality over one period only.")
            result &= sp.solveset(_INEQUALITIES[relation.op](difference, 0), symbol, sp.S.Reals)
        else:
            zeros = _zeros(difference, symbol, result)
            result = result & zeros if relation.op == "eq" else result - zeros
    if len(relations) == 1 and relations[0].op == "eq" and result.is_finite_set:
        require(difference.is_polynomial() or not _misses_root(difference, symbol, result))
    if isinstance(result, sp.FiniteSet):
        return sp.FiniteSet(*(root for root in result if _is_root(relations, letter, root)))
    return _checked_region(relations, letter, result - _poles(relations, symbol))


def _zeros(difference: sp.Expr, symbol: sp.Symbol, domain: sp.Set) -> sp.Set:
    polynomial = difference.as_poly(symbol)
    if polynomial and polynomial.degree() > 0 and polynomial.domain in (sp.ZZ, sp.QQ):
        return sp.FiniteSet(*polynomial.real_roots())
    zeros = sp.solveset(difference, symbol, domain)
    if zeros.has(sp.ConditionSet) and difference.has(sp.log):
        zeros = sp.solveset(sp.logcombine(sp.numer(sp.together(difference)), force=True), symbol, domain)
    return zeros


def _misses_root(difference: sp.Expr, symbol: sp.Symbol, found: sp.Set) -> bool:
    """Looks for a crossing of zero that is not among the solutions. Substituting back cannot find one."""

    def height(point: float) -> float:
        value = number(difference, {symbol: sp.Float(point)}, 15)
        return float(value) if value is not None and value.is_real else math.nan

    known = [float(root) for root in found] if isinstance(found, sp.FiniteSet) else []
    for low, high in itertools.pairwise(_GRID):
        if height(low) * height(high) < 0 and not any(low <= root <= high for root in known):
            for _ in range(40):
                middle = (low + high) / 2
                low, high = (low, middle) if height(low) * height(middle) <= 0 else (middle, high)
            if abs(height(low)) < 1e-6:  # Otherwise it was a pole.
                return True
    return False


def _is_root(relations: Sequence[Term], letter: str, root: sp.Expr) -> bool:
    if root.has(sp.CRootOf):
        equations = [relation for relation in relations if relation.op == "eq"]
        values = [number(gap(each), {build(name(letter)): root}, 80) for each in equations]
        require(all(value is not None and close(value, sp.S.Zero) for value in values))
        return True
    # ln(x) + ln(x - 3) = ln(4) is not solved by -1, whatever complex logarithms make of it.
    logs = [part for each in relations for part in walk(each) if part.op.startswith(("ln", "log"))]
    positive = [Term("gt", (part.args[0], term_of(sp.S.Zero))) for part in logs]
    return satisfies([*positive, *relations], {letter: root})


def _poles(relations: Sequence[Term], symbol: sp.Symbol) -> sp.Set:
    bottoms = [part.args[1] for each in relations for part in walk(each) if part.op == "div"]
    return sp.Union(*(sp.solveset(build(bottom), symbol, sp.S.Reals) for bottom in bottoms if free(bottom)))


def _checked_region(relations: Sequence[Term], letter: str, region: sp.Set) -> sp.Set:
    """Tries each end of each interval, and points on both sides of it."""
    pieces = region.args if isinstance(region, sp.Union) else (region,)
    if all(isinstance(piece, sp.ImageSet) for piece in pieces):
        members = (piece.lamda(n) for piece in pieces for n in (-1, 0, 2))
        require(all(p.base_sets == (sp.S.Integers,) for p in pieces))
        require(all(satisfies(relations, {letter: member}) for member in members))
        return region
    if not all(isinstance(piece, sp.Interval | sp.FiniteSet) or piece.is_empty for piece in pieces):
        raise Unsure("SymPy found no closed form for the solutions.")
    ends = list(region.boundary) or [sp.S.One]
    for point in (end + sp.Rational(step, 1009) for end in ends for step in (-1, 0, 1)):
        sides = [number(gap(each), {build(name(letter)): point}) for each in relations]
        defined = all(side is not None and side.is_real for side in sides)
        require(bool(region.contains(point)) == (defined and satisfies(relations, {letter: point})))
    return region
