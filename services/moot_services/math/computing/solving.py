"""Answers "solve": picks the unknowns and the method, and writes the solutions out."""

from collections.abc import Sequence

import sympy as sp

from moot_services.math.computing import roots
from moot_services.math.computing.build import build
from moot_services.math.computing.forms import approximately, shown
from moot_services.math.computing.outcomes import Answer, Unsure
from moot_services.math.computing.written import term_of
from moot_services.math.notation import write
from moot_services.math.tree import Term, free, make, name

_CHECKED = "Checked by substituting back."


def unknowns(relations: Sequence[Term], wanted: Sequence[str]) -> list[str]:
    """The letters to solve for, those asked about first. Any others are parameters."""
    letters = set().union(*map(free, relations))
    count = max(1, sum(relation.op == "eq" for relation in relations))
    if len(letters) > count and "e" not in wanted:
        letters.discard("e")
    if not letters or not letters >= set(wanted):
        raise Unsure("The equations do not hold that unknown.")
    if len(letters) <= count or (count > 1 and len(wanted) < count):
        return [*wanted, *sorted(letters - set(wanted))]
    if not wanted and "x" not in letters:
        raise Unsure("It is not clear which letter to solve for.")
    return list(wanted) or ["x"]


def solve(relations: Sequence[Term], letters: Sequence[str], wanted: Sequence[str], *, real: bool) -> Answer:
    question = make("solve", *relations)
    if len(letters) > 1 or free(question) != set(letters):
        return _listed(roots.solve_system(relations, letters), wanted or letters, question)
    letter = letters[0]
    found = roots.solution_set(relations, letter)
    if not isinstance(found, sp.FiniteSet) and not found.is_empty:
        return _region(found, letter)
    others = [] if real else _complex_roots(relations, letter)
    if not found and sum(relation.op == "eq" for relation in relations) > 1:
        raise Unsure("The equations have no solution in common, and may be separate questions.")
    if not found and not others:
        return Answer("no real solution" if _has_curves(relations) else "no solution", [], equal=False)
    answer = _listed([{letter: root} for root in sorted(found) or others], letters, question)
    note = f"It also has the complex roots {', '.join(write(term_of(root)) for root in others)}."
    notes = ("There is no real solution.",) if not found else (note,) if others else ()
    return Answer(answer.text, answer.data, answer.term, (*notes, *answer.notes), equal=False)


def _has_curves(relations: Sequence[Term]) -> bool:
    polynomials = [
        roots.gap(relation).as_poly() for relation in relations if roots.gap(relation).free_symbols
    ]
    return not all(each.is_linear and all(gen.is_Symbol for gen in each.gens) for each in polynomials)


def _complex_roots(relations: Sequence[Term], letter: str) -> list[sp.Expr]:
    """Those of a polynomial's quadratic factors, which are short enough to show."""
    difference = roots.gap(relations[0])
    if len(relations) > 1 or relations[0].op != "eq" or not difference.is_polynomial():
        return []
    factors = [f.as_poly(build(name(letter))) for f, _ in sp.factor_list(difference)[1] if f.free_symbols]
    if any(factor.degree() > 2 for factor in factors):
        return []
    found = [root for factor in factors for root in sp.roots(factor) if root.is_real is False]
    return [
        root for root in sorted(found, key=sp.default_sort_key) if roots.satisfies(relations, {letter: root})
    ]


def _root(value: sp.Expr, question: Term) -> Answer:
    if not value.has(sp.CRootOf):
        return shown(value, question)
    digits = approximately(value)[1]
    return Answer(digits, digits, notes=("The solutions that have no simple closed form are rounded.",))


def _listed(solutions: list[roots.Solution], wanted: Sequence[str], question: Term) -> Answer:
    if not solutions:
        return Answer("no solution", [], equal=False)
    everything = [{letter: _root(value, question) for letter, value in each.items()} for each in solutions]
    chosen = [{letter: each[letter] for letter in wanted if letter in each} for each in everything]
    if not all(chosen):
        raise Unsure("The equations do not settle that unknown.")
    notes = [note for each in chosen for answer in each.values() for note in answer.notes]
    if len(everything[0]) > len(chosen[0]):
        notes.insert(0, f"In full: {_assignments(everything)}")
    if loose := [letter for letter in wanted if letter not in chosen[0]]:
        notes.append(f"{', '.join(loose)} can be any number.")
    if len(wanted) == 1:
        values = [each[wanted[0]] for each in chosen]
        data: list[object] = [value.data for value in values]
        terms = [value.term for value in values if value.term]
        term = make("either", *terms) if len(terms) == len(values) else None
    else:
        data, term = [{letter: value.data for letter, value in each.items()} for each in chosen], None
    result = data[0] if len(data) == 1 else data
    return Answer(_assignments(chosen), result, term, (*dict.fromkeys(notes), _CHECKED), equal=False)


def _assignments(solutions: list[dict[str, Answer]]) -> str:
    each = (", ".join(f"{k} {'=' if v.term else '≈'} {v.text}" for k, v in one.items()) for one in solutions)
    return " or ".join(dict.fromkeys(each))


def _region(region: sp.Set, letter: str) -> Answer:
    pieces = region.args if isinstance(region, sp.Union) else (region,)
    if isinstance(pieces[0], sp.ImageSet):
        count = "k" if letter == "n" else "n"
        values = [sp.expand(piece.lamda(build(name(count)))) for piece in pieces]
        text = " or ".join(f"{letter} = {write(term_of(value))}" for value in values)
        notes = (f"{count} is any integer, and angles are in radians.", _CHECKED)
        return Answer(text, [str(value) for value in values], notes=notes, equal=False)
    text = " or ".join(_interval(piece, letter) for piece in sorted(pieces, key=lambda piece: piece.inf))
    return Answer(text, str(region.as_relational(build(name(letter)))), equal=False)


def _interval(piece: sp.Set, letter: str) -> str:
    if isinstance(piece, sp.FiniteSet):
        return " or ".join(f"{letter} = {write(term_of(value))}" for value in piece)
    low, high = write(term_of(piece.inf)), write(term_of(piece.sup))
    under = f"{letter} {'<' if piece.right_open else '≤'} {high}"
    if piece.inf.is_infinite:
        return f"every real {letter}" if piece.sup.is_infinite else under
    if piece.sup.is_infinite:
        return f"{letter} {'>' if piece.left_open else '≥'} {low}"
    return f"{low} {'<' if piece.left_open else '≤'} {under}"
