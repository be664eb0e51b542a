"""Number theory and counting. A list of numbers is a SymPy Tuple."""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import pairwise

import sympy as sp

from moot_services.math.computing.arithmetic import divide, factorial
from moot_services.math.computing.guards import real, whole, within_digits, within_items
from moot_services.math.computing.outcomes import Undefined, Unsure


def _listed(numbers: Iterable[int]) -> sp.Tuple:
    return sp.Tuple(*map(sp.Integer, numbers))


def factors(value: sp.Expr) -> dict[int, int]:
    return dict(sorted(sp.factorint(whole(value, 2)).items()))


def _common(operation: Callable[[sp.Expr, sp.Expr], sp.Expr]) -> Callable[..., sp.Expr]:
    def common(*values: sp.Expr) -> sp.Expr:
        if len(values) < 2 or any(value.is_number and not value.is_Rational for value in values):
            raise Unsure("That needs two or more rational numbers or polynomials.")
        result = reduce(operation, values)
        return abs(result) if result.is_number else result

    return common


def _modulo(value: sp.Expr, modulus: sp.Expr) -> sp.Expr:
    if value.is_number and modulus.is_number:
        return value - modulus * sp.floor(divide(real(value), real(modulus)))
    return _one_variable(value, modulus).rem(modulus.as_poly(*value.free_symbols)).as_expr()


def _quotient(value: sp.Expr, divisor: sp.Expr) -> sp.Expr:
    return sp.cancel(divide(value - _modulo(value, divisor), divisor))


def _one_variable(value: sp.Expr, divisor: sp.Expr) -> sp.Poly:
    if len(value.free_symbols) != 1 or divisor.free_symbols != value.free_symbols:
        raise Unsure("That needs two numbers, or two polynomials in one variable.")
    return sp.Poly(value, *value.free_symbols)


def _choose(total: sp.Expr, taken: sp.Expr) -> sp.Expr:
    if not total.is_number:
        return sp.expand_func(sp.binomial(total, taken))
    n, k = whole(total, 0), whole(taken, 0)
    within_digits(min(k, n - k) * sp.Float(math.log10(n or 1)))
    return sp.Integer(math.comb(n, k))


def _modular_inverse(value: sp.Expr, modulus: sp.Expr) -> int:
    if math.gcd(whole(value), whole(modulus, 2)) != 1:
        raise Undefined("The two numbers share a factor, so there is no inverse.")
    return pow(int(value), -1, int(modulus))


def _fibonacci(index: sp.Expr) -> sp.Expr:
    within_digits(whole(index, 0) // 4)
    return sp.fibonacci(index)


def _primes(low: sp.Expr, high: sp.Expr) -> sp.Tuple:
    within_items((whole(high) - whole(low)) // 20)
    return _listed(sp.primerange(int(low), int(high) + 1))


def _digits(value: sp.Expr) -> list[int]:
    return [int(digit) for digit in str(abs(whole(value)))]


def _items(values: sp.Basic) -> sp.Tuple:
    if not isinstance(values, sp.Tuple):
        raise Unsure("That needs a list of numbers.")
    return values


def _count(value: sp.Expr) -> range:
    return range(1, within_items(whole(value, 1)) + 1)


def _alternate(remainder: int) -> Callable[[sp.Expr, sp.Expr], sp.Tuple]:
    def alternate(low: sp.Expr, high: sp.Expr) -> sp.Tuple:
        within_items((whole(high) - whole(low)) // 2)
        return _listed(n for n in range(int(low), int(high) + 1) if n % 2 == remainder)

    return alternate


def _progression(last: sp.Expr, *start: sp.Expr) -> sp.Expr:
    """1 + 2 + ... + 100, if the terms that are shown go up evenly and reach the last."""
    step = start[1] - start[0]
    if step == 0 or any(value != start[0] + index * step for index, value in enumerate(start)):
        raise Unsure("The terms do not go up in equal steps.")
    if len(start) == 2 and step != 1:
        raise Unsure("Two terms do not show how the sum goes on.")
    return (whole((last - start[0]) / step, len(start)) + 1) * (start[0] + last) / 2


def _geometric_series(*start: sp.Expr) -> sp.Expr:
    ratios = {divide(following, value) for value, following in pairwise(start)}
    if len(ratios) > 1 or not abs(real(ratio := ratios.pop())) < 1:
        raise Unsure("The terms do not shrink by one ratio.")
    return start[0] / (1 - ratio)


OPERATIONS: dict[str, Callable[..., sp.Basic | int]] = {
    "gcd": _common(sp.gcd),
    "lcm": _common(sp.lcm),
    "common_denominator": lambda *values: _common(sp.lcm)(*(sp.denom(value) for value in values)),
    "mod": _modulo,
    "quotient": _quotient,
    "modular_inverse": _modular_inverse,
    "choose": _choose,
    "permute": lambda total, taken: _choose(total, taken) * factorial(taken),
    "multinomial": lambda *counts: factorial(sp.Add(*counts)) / sp.Mul(*map(factorial, counts)),
    "progression": _progression,
    "geometric_series": _geometric_series,
    "evens": _alternate(0),
    "odds": _alternate(1),
    "derangements": lambda count: sp.subfactorial(len(_count(count))),
    "partitions": lambda value: sp.partition(whole(value, 0)),
    "catalan": lambda index: _choose(2 * index, index) / (index + 1),
    "fibonacci": _fibonacci,
    "totient": lambda value: sp.totient(whole(value, 1)),
    "nth_prime": lambda index: sp.prime(whole(index, 1)),
    "next_prime": lambda value: sp.nextprime(whole(value)),
    "previous_prime": lambda value: sp.prevprime(whole(value, 3)),
    "largest_prime_factor": lambda value: max(factors(value)),
    "smallest_prime_factor": lambda value: min(factors(value)),
    "prime_factors": lambda value: _listed(factors(value)),
    "divisors": lambda value: _listed(sp.divisors(whole(value, 1))),
    "proper_divisors": lambda value: _listed(sp.divisors(whole(value, 1), proper=True)),
    "common_divisors": lambda *values: _listed(sp.divisors(math.gcd(*(whole(value, 1) for value in values)))),
    "primes": _primes,
    "primes_below": lambda value: _primes(sp.S.One, value - 1),
    "first_primes": lambda count: _primes(sp.S.One, sp.Integer(sp.prime(len(_count(count))))),
    "multiples": lambda count, value: sp.Tuple(*(value * n for n in _count(count))),
    "digits_of": lambda value: _listed(_digits(value)),
    "digit": lambda value, place: sp.floor(abs(real(value)) / place) % 10,
    "last_digits": lambda value, count: abs(whole(value)) % 10 ** len(_count(count)),
    "trailing_zeros": lambda value: sp.multiplicity(10, whole(value, 1)),
    "ascending_order": lambda *values: sp.Tuple(*sorted(map(real, values))),
    "descending_order": lambda *values: sp.Tuple(*sorted(map(real, values), reverse=True)),
    "count": lambda values: len(_items(values)),
    "largest": lambda values: max(map(real, _items(values))),
    "smallest": lambda values: min(map(real, _items(values))),
    "total": lambda values: sp.Add(*_items(values)),
}
