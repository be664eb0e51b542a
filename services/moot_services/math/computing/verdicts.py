"""Questions whose answer is yes or no."""

import math
from collections.abc import Callable

import sympy as sp

from moot_services.math.computing.build import build
from moot_services.math.computing.checks import agree, number
from moot_services.math.computing.guards import real, whole
from moot_services.math.computing.outcomes import Answer, Unsure
from moot_services.math.notation import write
from moot_services.math.tree import Term, free

_SIGNS = {"eq": (0,), "ne": (-1, 1), "lt": (-1,), "le": (-1, 0), "gt": (1,), "ge": (0, 1)}
_PROVEN_BELOW = 2**64

Verdict = tuple[bool, str]
"""The truth, and the reason if there is a short one."""


def holds(relation: Term) -> bool:
    left, right = map(build, relation.args)
    gap = sp.S.Zero if left == right else left - right
    if not gap.is_Rational and sp.simplify(gap) == 0:
        gap = sp.S.Zero
    if gap.is_Rational or gap.is_infinite:
        return int(sp.sign(gap)) in _SIGNS[relation.op]
    if relation.op not in ("eq", "ne"):
        size = number(real(gap))
        if size is not None and abs(size) > 1e-25:
            return int(sp.sign(size)) in _SIGNS[relation.op]
    elif not agree(left, right):
        return relation.op == "ne"
    elif gap.equals(0):
        return relation.op == "eq"
    raise Unsure("The two sides are too close to tell apart.")


def _is_prime(value: sp.Expr) -> Verdict:
    n = whole(value)
    if sp.isprime(n):
        return (
            True,
            "" if n < _PROVEN_BELOW else "This is by the Baillie-PSW test, which has no known exception.",
        )
    if n < 2:
        return False, "Primes and composite numbers start at 2."
    factor = min(sp.factorint(n, limit=10**5))
    return False, f"{n} = {factor} × {n // factor}" if factor < n else ""


def _is_composite(value: sp.Expr) -> Verdict:
    prime, reason = _is_prime(value)
    return not prime and int(value) > 1, reason


def _is_multiple(value: sp.Expr, divisor: sp.Expr) -> Verdict:
    if value.free_symbols and divisor.free_symbols:
        return sp.rem(value, divisor) == 0, ""
    quotient, rest = divmod(whole(value), whole(abs(divisor), 1))
    return not rest, f"{value} = {abs(divisor)} × {quotient}" + (f" + {rest}" if rest else "")


def _is_power(value: sp.Expr, exponent: sp.Expr) -> Verdict:
    root, exact = sp.integer_nthroot(whole(value, 0), whole(exponent, 1))
    return exact, f"{value} = {root}^{exponent}" if exact else ""


def _is_power_of(value: sp.Expr, base: sp.Expr) -> Verdict:
    exponent, exact = sp.integer_log(whole(value, 1), whole(base, 2))
    return exact, f"{value} = {base}^{exponent}" if exact else ""


_TESTS: dict[str, Callable[..., Verdict]] = {
    "is_prime": _is_prime,
    "is_composite": _is_composite,
    "is_even": lambda value: (whole(value) % 2 == 0, ""),
    "is_odd": lambda value: (whole(value) % 2 == 1, ""),
    "is_multiple": _is_multiple,
    "is_power": _is_power,
    "is_power_of": _is_power_of,
    "are_coprime": lambda first, second: (math.gcd(whole(first), whole(second)) == 1, ""),
}
VERDICTS = frozenset({*_TESTS, "holds", "parity", "primality", "larger", "smaller"})


def judge(term: Term) -> Answer:
    if term.op in ("larger", "smaller"):
        return _chosen(term)
    if term.op == "holds":
        truth, reason = holds(term.args[0]), ""
        if free(term) and not (truth and term.args[0].op != "ne"):
            raise Unsure("That depends on the value of the variable.")
    elif term.op == "parity":
        word = "odd" if whole(build(term.args[0])) % 2 else "even"
        return Answer(word, word, term.args[0], equal=False)
    elif term.op == "primality":
        truth, reason = _is_prime(sp.Integer(whole(build(term.args[0]), 2)))
        word = "prime" if truth else "composite"
        return Answer(word, word, term.args[0], (reason,) * bool(reason), equal=False)
    else:
        truth, reason = _TESTS[term.op](*map(build, term.args))
    # After "is 91 prime?", "it" is 91.
    subject = term.args[0] if term.op in _TESTS and len(term.args) == 1 else None
    return Answer("Yes" if truth else "No", bool(truth), subject, (reason,) * bool(reason), equal=False)


def _chosen(term: Term) -> Answer:
    """Gives the choice back as it was written: 2^10, not 1024."""
    values = [real(build(arg)) for arg in term.args]
    best = (max if term.op == "larger" else min)(values)
    if all(sp.simplify(value - best) == 0 for value in values):
        return Answer("they are equal", "equal", equal=False)
    choice = term.args[values.index(best)]
    return Answer(write(choice), str(best), choice, equal=False)
